import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { LASTING_GAMES } from '../fixtures/lasting-games/index.js';
import { sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: [LASTING_GAMES] });

/** A client that knows only what the wire protocol's page says of commands and notices. */
async function client(token?: string, greeting = {}) {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/ws`);
  onTestFinished(() => socket.terminate());
  const messages = [];
  socket.on('message', (data, isBinary) => isBinary || messages.push(JSON.parse(String(data))));
  await once(socket, 'open');
  let lastId = 0;
  async function ask(command: string, args = {}) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, command, ...args }));
    const { result, failure } = await until(() => messages.find((message) => message.id === id));
    return failure?.code ?? result;
  }
  const notices = (type: string) => messages.filter((message) => message.type === type);
  await ask('hello', { protocol: 1, token, ...greeting });
  return {
    token: token ?? (await ask('guest')).token,
    ask,
    notices,
    seated: (seat: number) => until(() => notices('seated').find((notice) => notice.seat === seat)),
    cutOff: () => socket.terminate(),
  };
}

test('a client follows its leader, a transfer, and one that it has missed', async () => {
  const [leader, member] = [await sessionOn(server), await client()];
  await member.ask('joinParty', { code: (await leader.party()).code });
  const inn = await leader.play('inn');
  expect(await member.seated(1)).toMatchObject({ world: inn.world, key: 'main' });
  expect(member.notices('party').at(-1).party.world).toMatchObject({ world: inn.world, invite: inn.invite });

  await inn.send('go', {});
  const cave = await member.seated(2);
  expect([cave.transferred, cave.schema.id, member.notices('unseated')]).toEqual([true, 'cave', []]);

  member.cutOff();
  await until(() => leader.seat?.world === cave.world && leader.seat.status === 'playing');
  await leader.seat.send('home', { andEnd: true });
  const again = await client(member.token);
  expect(await again.ask('join', { world: cave.world, resume: true })).toBe('unknown-world');
  expect(await again.ask('join', { world: cave.invite, resume: true })).toEqual({ seat: 1 });
  expect(await again.seated(1)).toMatchObject({ transferred: true, world: inn.world });
  expect(await again.ask('watchParty')).toMatchObject({ members: [{ id: leader.account.id }, {}] });
});

test("a client's earlier connection takes no seat from its later one", async () => {
  const earlier = await client(undefined, { instance: 'one' });
  const later = await client(earlier.token, { instance: 'one', reconnects: 1 });
  await earlier.ask('play', { game: 'inn' });
  const back = { world: (await earlier.seated(1)).invite, resume: true, yields: true };
  expect(await later.ask('join', back)).toEqual({ seat: 1 });
  expect([await earlier.ask('join', back), await earlier.ask('play', { game: 'inn' })]).toEqual([
    'replaced',
    'replaced',
  ]);
  expect(later.notices('unseated')).toEqual([]);
});

test('stored answers for the present world and epoch alone', async () => {
  const { ask, seated } = await client();
  await ask('play', { game: 'inn', key: 'annex' });
  const { world, epoch } = await seated(1);
  expect([
    await ask('stored', { world, epoch }),
    await ask('stored', { world, epoch: epoch + 1 }),
    await ask('stored', { world: world + 1, epoch }),
  ]).toEqual([null, 'lost', 'not-in-a-world']);
});

test('a kept seat is told of with no watch, and goes only by leave', async () => {
  const { ask, notices, seated } = await client();
  await ask('play', { game: 'letters', key: ' Cafe\u0301 ' });
  const { world, invite, key } = await seated(1);
  await until(() => notices('myWorlds').length);
  await ask('play', { game: 'inn' });
  expect([key, await ask('myWorlds')]).toMatchObject(['Café', [{ world, invite, key, note: 'Waiting' }]]);
  await ask('join', { world: invite });
  await ask('leave');
  expect(await ask('myWorlds')).toEqual([]);
});
