import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { metric, request, webSocket } from '../../bench/stress/wires.js';
import { boundClient, tcpClient, udpClient } from '../support/clients/text-clients.js';
import { simulated } from '../support/in-memory/simulated.js';
import { limitedServer, times } from '../support/process/limited-server.js';
import { until } from '../support/until.js';

// A rate of one a second allows ten at once.

const COMMANDS = 'Too many commands on one connection: the limit is 1 a second. Wait 1 s';
const INPUTS = 'Too many inputs on one connection: the limit is 1 a second. Wait 1 s';
const err = (message: string) => `err ${message.replaceAll(' ', '_')}`;
const repeated = (count: number, item: unknown) => Array(count).fill(item);

test('lines past the limit are refused in order, are taken again later, and a flood of them is cut off', async () => {
  const server = await limitedServer({ commandsPerSecond: 1 });
  const [tcp, other] = [await tcpClient(server), await tcpClient(server)];
  const replies = await times(12, () => tcp.ask('worlds'));
  expect(replies).toEqual([...repeated(10, 'err No_worlds_running'), ...repeated(2, err(COMMANDS))]);
  expect(await other.ask('worlds')).toBe('err No_worlds_running');
  await server.clock.run(1000);
  expect(await times(2, () => tcp.ask('worlds'))).toEqual(['err No_worlds_running', err(COMMANDS)]);
  tcp.socket.write('worlds\n'.repeat(1000));
  await tcp.closed;
  expect(tcp.unread).toEqual(repeated(9, err(COMMANDS)));
});

test("the SDK's commands likewise, of which a long one counts for more", async () => {
  const server = await limitedServer({ commandsPerSecond: 1 });
  const session = await server.session();
  expect(await session.outcome('ping', { padding: 'x'.repeat(7500) })).toBe('ok');
  expect(await times(2, () => session.outcome('ping'))).toEqual(['ok', `rate-limited: ${COMMANDS}`]);
  for (let i = 0; i < 100; i++) session.socket.send('{"id":0,"command":"nonsense"}');
  expect(await session.socket.closed).toBe(COMMANDS);
  expect(await server.refusals()).toEqual({ commandsPerSecond: 11 });
});

test('an address shares its commands between HTTP and its connections, and none is cut off for that', async () => {
  const server = await limitedServer({ addressCommandsPerSecond: 1 });
  const from = '203.0.113.1';
  const session = await server.session(from);
  expect(await times(8, () => server.answer(from, 'GET /'))).toEqual(repeated(8, 200));
  const message = 'Too many commands and requests from one address: the limit is 1 a second. Wait 1 s';
  expect(await times(30, () => session.outcome('games'))).toEqual(repeated(30, `rate-limited: ${message}`));
  const refused = await fetch(`${server.url}/api/games`, { headers: { 'X-Forwarded-For': from } });
  expect([refused.status, refused.headers.get('Retry-After')]).toEqual([429, '1']);
  expect(await refused.json()).toEqual({ error: { code: 'rate-limited', message } });
  expect(await server.answer('203.0.113.2', 'GET /')).toBe(200);
  await server.clock.run(1000);
  expect(await session.outcome('games')).toBe('ok');
});

const counter = defineGame({
  id: 'counter',
  name: 'Counter',
  description: '',
  tickMs: 40,
  seats: { max: 4 },
  globals: { count: t.int() },
  inputs: { add: {} },
}).rules({ on: { add: (world) => void world.globals.count++ } });

test.for(['websocket', 'udp'] as const)('over %s, inputs past the limit never reach the world', async (link) => {
  const rig = await simulated(counter, 1, { inputsPerSecond: 1 });
  const { seat, session } = await rig.play({}, link);
  const results = await rig.settled(Promise.all(Array.from({ length: 12 }, () => seat.send('add'))));
  expect(results).toEqual([...repeated(10, { ok: true }), ...repeated(2, { ok: false, reason: INPUTS })]);
  expect(seat.state.globals.count).toBe(10);
  for (let i = 0; i < 100; i++) seat.send('add');
  expect(await rig.settled(seat.closed)).toEqual({ code: 'disconnected', message: INPUTS });
  expect(session.status).toBe('closed');
});

test('a link that carries packets with no message in them is cut off, but not for copies that a stranger sends', async () => {
  const rig = await simulated(counter, 1, { bytesPerSecond: 20_000 });
  const { seat, wire } = await rig.play();
  for (let i = 0; i < 5000; i++) rig.udp.receive(wire.sent.at(-1), { address: '127.0.0.1', port: 1 });
  await rig.clock.run(1000);
  expect(seat.status).toBe('playing');
  for (let i = 0; i < 5000; i++) wire.link.probe();
  expect((await rig.settled(seat.closed)).message).toContain('Too many bytes on one connection');
});

test("a text player's datagrams past the limit are dropped with one error a second, and then it is cut off", async () => {
  const server = await limitedServer({ inputsPerSecond: 1 });
  const { tcp, udp } = await boundClient(server);
  udp.send(...repeated(15, 'x'.repeat(2000)).fill('r', 1));
  await until(async () => (await server.refusals()).inputsPerSecond === 7);
  udp.send(...repeated(10, 'r'));
  await tcp.closed;
  expect(tcp.unread).toEqual([err(INPUTS)]);
  await until(() => udp.unread.some((text) => text.startsWith('err Too_many')));
  expect(udp.unread.filter((text) => text.startsWith('err Too_many'))).toEqual([`${err(INPUTS)}\n`]);
});

test('an address that has only the token gets challenges up to the limit, and never an error', async () => {
  const server = await limitedServer({ inputsPerSecond: 1 });
  const [tcp, udp] = [await tcpClient(server), await udpClient(server)];
  const token = await tcp.token();
  udp.send(...repeated(15, token));
  await until(async () => (await server.refusals()).inputsPerSecond === 5 && udp.unread.length >= 10);
  expect(udp.unread.map((text) => text.startsWith('challenge ') && text.length < token.length)).toEqual(
    repeated(10, true),
  );
});

test("an adapter's client that floods is cut off, and loses its seat", async () => {
  const server = await limitedServer({ inputsPerSecond: 1 });
  const socket = await webSocket(server, '/io-game');
  await until(async () => (await metric(server, 'players'))['']);
  for (let i = 0; i < 100; i++) socket.send('{"x":1,"y":1}');
  expect(await socket.closed).toBe(INPUTS);
  await until(async () => !(await request(server, 'GET /api/worlds')).json.length);
});

test('the inputs of an address are limited together', async () => {
  const server = await limitedServer({ addressInputsPerSecond: 1 });
  for (const socket of await times(2, () => webSocket({ ...server, from: '203.0.113.1' }, '/io-game')))
    for (let i = 0; i < 8; i++) socket.send('{"x":1,"y":1}');
  expect(await until(async () => (await server.refusals()).addressInputsPerSecond === 6)).toBe(true);
});

test.for<[string, (socket) => void]>([
  ['pings', (socket) => socket.ping()],
  ['pongs', (socket) => socket.pong()],
  ['markers', (socket) => socket.send(Buffer.of(0xfe, 0, 0, 0, 0, 0, 1))],
  ['empty fragments', (socket) => socket.send('', { fin: false })],
])('a WebSocket that floods with %s is cut off', async ([, send]) => {
  const server = await limitedServer({ bytesPerSecond: 1000 });
  const { socket } = await server.session();
  // One read may overdraw the limit, and only the next is refused, so the flood goes on until then.
  await until(() => {
    if (socket.readyState !== socket.OPEN) return true;
    for (let i = 0; i < 500; i++) send(socket);
  });
  await server.clock.run(2000);
  expect(await socket.closed).toMatch(/^Too many bytes on one connection: the limit is 1000 a second/);
});

test('WebRTC offers and requests for replays have limits of their own', async () => {
  const server = await limitedServer({ addressOffersPerSecond: 1, addressReplaysPerSecond: 1 });
  const from = '203.0.113.1';
  const session = await server.session(from);
  const offers = await times(11, () => session.outcome('webrtc', { offer: '' }));
  expect(offers.map((outcome) => outcome.includes('Too many WebRTC offers'))).toEqual([...repeated(10, false), true]);
  expect(await times(11, () => server.answer(from, 'GET /api/replays'))).toEqual([
    ...repeated(10, 200),
    '429 Too many requests for replays from one address: the limit is 1 a second. Wait 1 s',
  ]);
  expect(await server.answer(from, 'GET /api/games')).toBe(200);
});

test('0 turns a limit off', async () => {
  const server = await limitedServer({ commandsPerSecond: 0, maxConnections: 0 });
  const tcp = await tcpClient(server);
  tcp.socket.write('worlds\n'.repeat(2500));
  expect(new Set(await tcp.take(2500))).toEqual(new Set(['err No_worlds_running']));
});
