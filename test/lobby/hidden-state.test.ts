import { expect, test } from 'vitest';
import { apiOf } from '../support/clients/api.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { seatedPlayer } from '../support/clients/text-clients.js';
import { gameFile, serverProcess } from '../support/process/servers.js';
import { until } from '../support/until.js';

const POKER = `import { defineGame, t } from 'tickwell';
const show = { open: (client) => (client.write(JSON.stringify(client.view())), { receive: () => client.write(JSON.stringify(client.view())) }) };
const card = (whose) => ['ace', 'of', whose].join('-');
export default defineGame({
  id: 'poker', name: 'Poker', seats: { max: 8 },
  globals: { shown: t.string(), burnt: t.string().visibleTo('nobody') },
  tables: {
    hands: t.table({ player: t.owner(), card: t.string().visibleTo('owner') }),
    deck: t.table({ card: t.string() }).visibleTo('nobody'),
  },
  events: { dealt: { card: t.string() } },
}).rules({
  start(world) {
    Object.assign(world.globals, { shown: card('table'), burnt: card('burnt') });
    world.tables.deck.add({ card: card('deck') });
  },
  join(world, player) {
    world.tables.hands.add({ player, card: card('p' + player) });
    world.emit('dealt', { card: card('p' + player) }, { to: player });
  },
  text: show,
  adapters: { '/feed': show },
});`;

test('a hidden card is in nothing that another is sent, on any wire, before a restart or after', async () => {
  const cardsIn = (sent: unknown[]) => [...new Set(sent.join().match(/(?<=ace-of-)(p\d|[a-z]{4,5})/g))].sort();
  const first = await serverProcess('--games', gameFile(POKER));
  const texter = await seatedPlayer(first, 'poker');
  expect(cardsIn([await texter.udp.next(), await texter.udp.ask('x')])).toEqual(['p1', 'table']);
  let players = 1;

  async function lookOnEveryWire(server: typeof first) {
    const player = await handMadeClient(server, texter.world);
    await until(() => player.messages.some(Buffer.isBuffer));
    await player.ask('worlds');
    expect(cardsIn(player.messages)).toEqual([`p${++players}`, 'table']);

    await player.ask('leave');
    player.messages.length = 0;
    await player.ask('join', { world: texter.world, spectate: true });
    const adapted = await rawSocket(server, '/feed');
    await until(() => adapted.messages.length && player.messages.some(Buffer.isBuffer));
    expect(cardsIn(adapted.messages)).toEqual([`p${++players}`, 'table']);
    await player.ask('worlds');
    expect(cardsIn(player.messages)).toEqual(['table']);

    const paths = ['/games', '/worlds', '/worlds/1', '/replays', '/replays/1', '/replays/1/frames'];
    const answers = await Promise.all(paths.map((path) => apiOf(server, player.token)(`GET ${path}`)));
    expect(cardsIn([JSON.stringify(answers)])).toEqual([]);
  }

  await lookOnEveryWire(first);
  await first.stop();
  await lookOnEveryWire(await serverProcess(...first.again));
});
