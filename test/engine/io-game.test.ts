import { expect, test } from 'vitest';
import { rawSocket } from '../support/clients/raw-socket.js';
import { DeadlineClock } from '../support/in-memory/deadline-clock.js';
import { sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: ['arena'] }, new DeadlineClock());

/** Reads the part of CBOR that every decoder knows, and throws for anything else, such as a tag. */
function plainCbor(bytes: Buffer) {
  let at = 0;
  const take = (count: number) => bytes.subarray(at, (at += count));
  function item() {
    const [head] = take(1);
    if (head === 0xfb) return take(8).readDoubleBE();
    const extra = head & 31;
    const size = extra < 24 ? extra : take(2 ** (extra - 24)).readUIntBE(0, 2 ** (extra - 24));
    const many = (read) => Array.from({ length: size }, read);
    if (head >> 5 === 0) return size;
    if (head >> 5 === 3) return take(size).toString();
    if (head >> 5 === 4) return many(item);
    if (head >> 5 === 5) return Object.fromEntries(many(() => [item(), item()]));
    throw new Error(`${head.toString(16)} starts no plain item`);
  }
  const value = item();
  if (at !== bytes.length) throw new Error('Bytes are left over');
  return value;
}

async function ioClient() {
  const raw = await rawSocket(server, '/io-game');
  await until(() => raw.messages.length);
  const newest = () => plainCbor(raw.messages.at(-1));
  const { id } = plainCbor(raw.messages[0]);
  return {
    ...raw,
    id,
    newest,
    place: () =>
      newest()
        .states?.find(([whose]) => whose === id)
        ?.slice(1, 3),
  };
}

test('a client gets its id, and then the whole state each tick, in plain CBOR', async () => {
  const before = Date.now();
  const { id, messages } = await ioClient();
  await until(() => messages.length > 3);
  expect([...messages[0]]).toEqual([0xa1, 0x62, ...Buffer.from('id'), id]);
  const number = expect.any(Number);
  for (const state of messages.slice(1).map(plainCbor)) {
    expect(state).toEqual({
      timestamp: number,
      states: expect.arrayContaining([[id, number, number, number]]),
      foods: Array(100).fill([number, number]),
    });
    expect(state.timestamp).toBeGreaterThanOrEqual(before);
  }
});

test('it is a guest in the same world as clients of the SDK, and goes when it closes', async () => {
  const seat = await (await sessionOn(server)).play('arena');
  const { id, socket, newest } = await ioClient();
  const cell = () => seat.state.cells.find(({ player }) => player === id);
  expect((await until(cell)).name).toMatch(/^Guest \d+$/);
  await until(() => newest().states?.some(([whose]) => whose === seat.player));
  socket.terminate();
  await until(() => !cell());
});

test('a target may lie far off the map, and anything else is ignored', async () => {
  const { socket, messages, place } = await ioClient();
  const start = await until(place);
  const junk = ['', 'up', '{', 'null', '[1,2]', '{"x":1}', '{"x":1.5,"y":2}', '{"x":"1","y":"2"}', '{"x":1e999,"y":0}'];
  for (const message of [...junk, Buffer.from('{"x":1,"y":2}'), Buffer.of(255, 0)]) socket.send(message);
  const seen = messages.length;
  await until(() => messages.length > seen + 5);
  expect(place()).toEqual(start);
  socket.send(`{"x":${start[0] < 960 ? '' : '-'}1e300,"y":0}`);
  await until(() => Math.abs(place()[0] - start[0]) > 20);
  expect(place()[1]).toBeCloseTo(start[1], 3);
});

test('a client whose world is killed is told why', async () => {
  const { closed } = await ioClient();
  const session = await sessionOn(server);
  await session.signIn('mario', 'Its-aMe');
  await session.kill((await session.worlds())[0].id);
  expect(await closed).toEqual({ code: 1000, reason: 'The world was killed' });
});

test('200 clients get their ids before any state, and the next gets its id when it is given a seat', async () => {
  const ids: number[] = [];
  const sockets = [];
  while (ids.length < 200) {
    for (const { socket, id } of await Promise.all(Array.from({ length: 10 }, ioClient))) {
      socket.removeAllListeners('message');
      sockets.push(socket);
      ids.push(id);
    }
  }
  expect(new Set(ids.filter(Number.isInteger)).size).toBe(200);

  const late = await ioClient();
  expect(late.id).toBeUndefined();
  expect(late.newest().states).toHaveLength(200);
  sockets[0].close();
  const told = () => late.messages.findIndex(({ length }) => length < 10);
  await until(() => told() >= 0 && late.messages.length > told() + 1);
  const [{ id }, { states }] = late.messages.slice(told(), told() + 2).map(plainCbor);
  expect(new Set(states.map(([whose]) => whose))).toEqual(new Set([...ids.slice(1), id]));
});
