import { expect, test } from 'vitest';
import { BitWriter } from '../../src/wire/codecs/bits.js';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { apiOf } from '../support/clients/api.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: [LOBBY_GAMES], demo: false });

let rooms = 0;
async function twoPlayers() {
  const seat = await (await sessionOn(server)).play('pair', { options: { room: ++rooms } });
  return { seat, rogue: await handMadeClient(server, seat.world) };
}

/** The bytes of the game's input number `index`, with a payload that no check has seen. */
const input =
  (index: number, writePayload: (out: BitWriter) => void) =>
  ({ seat, epoch }) => {
    const out = new BitWriter();
    out.bits(1, 8);
    out.uint(seat);
    out.uint(epoch);
    out.uint(1, 8);
    out.uint(index);
    writePayload(out);
    return out.take();
  };
const add = (amount: number) => input(1, (out) => out.float(amount));
/** A whole number is written as its distance from the middle of its range. */
const roll = (pips: number) => input(2, (out) => out.int(pips - 3, 2));

test.for([
  ['add', add(2.5), 2.5],
  ['roll', roll(6), 6],
] as const)('a hand-made %s within its range is applied', async ([, message, total]) => {
  const { seat, rogue } = await twoPlayers();
  rogue.socket.send(message(rogue.seated));
  expect(await until(() => seat.state.globals.total)).toBe(total);
});

test.for([
  ['NaN', add(Number.NaN), 1008, /amount.*NaN/],
  ['infinity', add(Number.POSITIVE_INFINITY), 1008, /amount/],
  ['a number below its range', add(-0.5), 1008, /amount/],
  ['a whole number above its range', roll(7), 1008, /outside the range 1 to 6/],
  ['a value that its enum lacks', input(0, (out) => out.bits(7, 3)), 1008, /not one of/],
  ['an input that the game lacks', input(3, () => {}), 1008, /Malformed/],
  ['an input that is cut short', (to) => add(1)(to).slice(0, -2), 1008, /Malformed/],
  ['an input with bytes left over', (to) => Uint8Array.of(...add(1)(to), 1), 1008, /Malformed/],
  ['an empty binary message', () => new Uint8Array(), 1008, /Malformed/],
  ['binary junk', () => new Uint8Array(100).fill(255), 1008, /Malformed/],
  ['text that is not JSON', () => '{"id":', 1008, /Malformed/],
  [
    'JSON that is no request',
    () => 'null',
    1008,
    /^Malformed message: A request must be a JSON object with a whole number as its id$/,
  ],
  ['a request with no id', () => '{"command":"games"}', 1008, /^Malformed message: A request must be a JSON object/],
  ['a message above 64 KiB', () => 'x'.repeat(65_537), 1009, /^A message may take at most 65536 bytes$/],
] as const)('%s closes that connection, and touches no one else', async ([, message, code, reason]) => {
  const { seat, rogue } = await twoPlayers();
  rogue.socket.send(message(rogue.seated));
  rogue.socket.send(add(5)(rogue.seated));
  expect(await rogue.closed).toEqual({ code, reason: expect.stringMatching(reason) });
  await until(() => seat.state.people.length === 1);
  expect(await seat.send('add', { amount: 1 })).toEqual({ ok: true });
  expect(seat.state.globals.total).toBe(1);
});

test("bytes that are no WebSocket frame close that connection alone, and hold its seat: they may be a proxy's", async () => {
  const { seat, rogue } = await twoPlayers();
  rogue.socket._socket.write(Buffer.alloc(64, 255));
  expect(await rogue.closed).toEqual({ code: 1002, reason: 'A WebSocket frame is malformed' });
  expect(await seat.send('add', { amount: 1 })).toEqual({ ok: true });
  expect((await apiOf(server)(`GET /invites/${seat.invite}`)).body.players).toBe(2);
});

test('a text message that is not UTF-8 closes its connection', async () => {
  const { rogue } = await twoPlayers();
  rogue.socket.send(Buffer.from('"Café"', 'latin1'), { binary: false });
  expect(await rogue.closed).toEqual({ code: 1007, reason: 'A text message must be UTF-8' });
});

test('the SDK turns down a command above 64 KiB itself, and keeps the seat', async () => {
  const { seat } = await twoPlayers();
  await expect(seat.say('語'.repeat(22_000))).rejects.toMatchObject({
    code: 'bad-request',
    message: 'A command may take at most 65536 bytes',
  });
  expect(await seat.send('add', { amount: 1 })).toEqual({ ok: true });
});

test('a request that can be answered gets an error, and the connection stays', async () => {
  const { rogue } = await twoPlayers();
  for (const [command, args] of [['dance'], ['join', { world: '1' }], ['play', { game: 'pair', options: null }]])
    expect(await rogue.ask(command, args)).toMatchObject({ failure: { code: 'bad-request' } });
  expect(await rogue.ask('leave')).toMatchObject({ type: 'reply' });
});

test.for([
  ['dance', {}, /^command must be one of: hello, guest, /],
  ['join', {}, /^world is missing$/],
  ['join', { world: true }, /^world must be a number or text$/],
  ['kill', { world: '1' }, /^world must be a number$/],
  ['kill', { world: 1.5 }, /^world must be a whole number$/],
  ['signIn', {}, /^name is missing$/],
  ['setName', { name: 'x'.repeat(1001) }, /^name must have at most 1000 characters$/],
  ['play', { game: 'pair', options: null }, /^options must be an object$/],
  ['play', { game: 'pair', private: 'yes' }, /^private must be true or false$/],
  ['play', { game: 'pair', filter: { room: 3 } }, /^filter.room must be \{ oneOf \} or \{ min, max \}$/],
  ['leaderboard', { game: 'pair', limit: 0 }, /^limit must be at least 1$/],
  ['leaderboard', { game: 'pair', by: 'luck' }, /^by must be one of: score, rating$/],
] as const)('%s with a wrong argument gets one clear line: %#', async ([command, args, message]) => {
  const { rogue } = await twoPlayers();
  expect((await rogue.ask(command, args)).failure).toEqual({
    code: 'bad-request',
    message: expect.stringMatching(message),
  });
});

test('a world id given as text is told from an invite', async () => {
  await expect((await sessionOn(server)).join('1')).rejects.toThrow(
    `"1" is no invite. If it is a world's id, give it to join as a number`,
  );
});

test('a WebSocket path that nothing serves is refused', async () => {
  await expect(rawSocket(server, '/io-game')).rejects.toThrow('404');
});
