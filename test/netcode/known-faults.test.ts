import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { linkIdOf } from '../../src/link/node/encryption.js';
import { Flag } from '../../src/wire/frames/client-frame.js';
import { apiOf } from '../support/clients/api.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { seatedPlayer } from '../support/clients/text-clients.js';
import { DeadlineClock } from '../support/in-memory/deadline-clock.js';
import { simulated } from '../support/in-memory/simulated.js';
import { gameFile, serverHere, serverProcess, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { swarm, traffic } from './swarm.js';

test('each test that the page on faults names is in the file that it names', () => {
  const page = readFileSync(packagePath('docs/faults.md'), 'utf8');
  const named = [...page.matchAll(/\[([^\]]+)\]\(\.\.\/(\S+\.test\.ts)\)/g)];
  expect(named.length).toBeGreaterThan(20);
  const isThere = ([, title, file]: string[]) => {
    const parts = title.split('…').map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
    return new RegExp(`(['"\`])${parts.join('.+')}\\1`).test(readFileSync(packagePath(file), 'utf8'));
  };
  expect(named.filter((link) => !isThere(link)).map(([link]) => link)).toEqual([]);
});

const MB = 2 ** 20;
const BOARD = `import { defineGame, t } from 'tickwell';
export default defineGame({
  id: 'board', name: 'Board', seats: { max: 4 },
  globals: { text: t.string(${MB}) },
  serverInputs: { fill: { n: t.int() } },
}).rules({ onServer: { fill(world, { n }) { world.globals.text = ('fill ' + n + ';').padEnd(${MB / 2}); } } });`;

async function boardWorld() {
  const clock = new DeadlineClock();
  const server = await serverHere({ games: [gameFile(BOARD)] }, clock);
  const owner = await sessionOn(server);
  await owner.signIn('mario', 'Its-aMe');
  const { id } = await owner.run('board');
  owner.close();
  return { server, clock, id };
}

test('a socket that is not read is sent a bounded share of the play, and then a fresh view', async () => {
  const { server, clock, id } = await boardWorld();
  const { socket, messages, ask } = await handMadeClient(server, id);
  await until(() => messages.some(Buffer.isBuffer));
  socket.pause();
  messages.length = 0;
  for (let n = 1; n <= 80; n++) await server.send(id, 'fill', { n });
  socket.resume();
  const last = await until(async () => {
    // The server looks on a timer for a socket that has drained, as it has once a ping is answered.
    await ask('ping');
    clock.advance(100);
    return messages.find((message) => message.includes('fill 80;'));
  });
  expect(last[0] & Flag.fresh).toBeTruthy();
  // Of the 40 MB, the system's own buffers hold a few.
  expect(messages.reduce((sum, { length }) => sum + length, 0)).toBeLessThan(20 * MB);
});

test('the server drops a silent WebSocket within 15 s, and keeps one that only answers its pings', async () => {
  const { server, clock, id } = await boardWorld();
  const [dead, hidden] = [await handMadeClient(server, id), await handMadeClient(server, id)];
  dead.socket.pause();
  for (let seconds = 0; seconds < 15; seconds += 5) {
    clock.advance(5000);
    // After two round trips of its own, the client's answer to any ping has reached the server.
    for (let trips = 0; trips < 2; trips++) {
      hidden.socket.ping();
      await once(hidden.socket, 'pong');
    }
  }
  dead.socket.resume();
  expect((await dead.closed).code).toBe(1006);
  expect(await hidden.ask('games')).toMatchObject({ type: 'reply' });
});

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

test('a restarted server gives out no key of the one before', async () => {
  async function keysFrom(server: { url: string }) {
    const { world } = await (await sessionOn(server)).play('snake-pit');
    const { clientKey, serverKey } = (await (await handMadeClient(server, world)).ask('udp')).result;
    return [clientKey, serverKey];
  }
  const first = await serverProcess('--games', 'snake-pit');
  const keys = await keysFrom(first);
  await first.stop();
  keys.push(...(await keysFrom(await serverProcess(...first.again))));
  expect(new Set(keys).size).toBe(4);
});

test('no packet number is sealed twice with one key, through loss and changes of address', async () => {
  const { clock, play } = await simulated(swarm(10).game);
  const { seat, wire } = await play({ latencyMs: 20, loss: 0.2 });
  const flow = traffic(seat, clock);
  for (let moves = 0; moves < 3; moves++) {
    wire.move();
    await flow.run(1500);
  }
  for (const datagrams of [wire.sent, wire.received]) {
    const nonces = datagrams.map((datagram) => `${linkIdOf(datagram)} ${datagram.toString('hex', 5, 11)}`);
    expect(nonces.length).toBeGreaterThan(100);
    expect(new Set(nonces).size).toBe(nonces.length);
  }
});
