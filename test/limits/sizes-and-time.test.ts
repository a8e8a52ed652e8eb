import { once } from 'node:events';
import { expect, test } from 'vitest';
import { tcpSocket, webSocket } from '../../bench/stress/wires.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { boundClient, seatedPlayer, tcpClient } from '../support/clients/text-clients.js';
import { limitedServer } from '../support/process/limited-server.js';
import { gameFile } from '../support/process/servers.js';
import { until } from '../support/until.js';

test('the sizes of lines, datagrams, messages and bodies can be set', async () => {
  const server = await limitedServer({ maxLineBytes: 64, maxDatagramBytes: 100, maxMessageBytes: 2000 });
  const { tcp, udp } = await boundClient(server);
  expect(await udp.ask('r'.repeat(101))).toBe('err Datagram_is_longer_than_100_bytes\n');
  expect(await tcp.ask('x'.repeat(64))).toBe('err Unknown_command');
  expect(await tcp.ask('x'.repeat(65))).toBe('err Line_too_long');
  for (const path of ['/ws', '/io-game']) {
    const socket = await webSocket(server, path);
    socket.send('x'.repeat(2001));
    expect(await socket.closed).toBe('A message may take at most 2000 bytes');
  }
  const body = { name: 'x'.repeat(2000) };
  expect(await server.answer(undefined, 'POST /api/guests', body)).toBe('413 The body is longer than 2000 bytes');
  expect(await server.refusals()).toEqual({ maxLineBytes: 1, maxDatagramBytes: 1, maxMessageBytes: 3 });
});

test('a silent TCP connection is closed, unless it plays, and half a line does not keep it open', async () => {
  const server = await limitedServer({ idleSeconds: 100 });
  const [dripping, talking, listening] = [await tcpClient(server), await tcpClient(server), await tcpClient(server)];
  const player = await seatedPlayer(server, 'rps');
  await listening.ask('events on');
  await server.clock.run(99_000);
  dripping.socket.write('w');
  await talking.ask('token');
  await server.clock.run(1000);
  const farewell = 'err Too_many_seconds_of_silence_outside_a_world:_the_limit_is_100';
  expect([await dripping.next(), await listening.next()]).toEqual([farewell, farewell]);
  await dripping.closed;
  await server.clock.run(98_999);
  expect(await server.refusals()).toEqual({ idleSeconds: 2 });
  await server.clock.run(1);
  expect(await talking.next()).toBe(farewell);
  expect(await player.tcp.ask('leave')).toBe('ok');
});

/** Its line in the list of games fills the system's buffers after a few commands. */
const wordy = () =>
  gameFile(`
    import { defineGame } from 'tickwell';
    const game = { id: 'wordy', name: 'Wordy', description: 'x'.repeat(500_000), seats: { max: 1 } };
    export default defineGame(game).rules({});`);

test('a TCP client that leaves a reply unread is closed', async () => {
  const server = await limitedServer({ games: [wordy()], halfOpenSeconds: 77 });
  const { socket } = await tcpClient(server);
  socket.pause().write('games\n'.repeat(200));
  await until(async () => {
    if (server.clock.isWaiting(77_000)) await server.clock.run(77_000);
    return server.log().includes('Client 1 disconnected');
  });
  expect(await server.refusals()).toEqual({ halfOpenSeconds: 1 });
});

test('an SDK client that leaves its replies unread is closed, and one that reads them is not', async () => {
  const server = await limitedServer({ games: [wordy()], commandsPerSecond: 0 });
  const { socket, outcome } = await server.session();
  for (let i = 0; i < 10; i++) expect(await outcome('games')).toBe('ok');
  socket.pause();
  await until(async () => {
    socket.send('{"id":1,"command":"games"}');
    return (await server.refusals()).maxUnreadBytes;
  });
  socket.resume();
  expect(await socket.closed).toBe('Too many bytes that the client has not read: the limit is 1048576');
});

// Node times these itself, so they take a real second.
test.for([
  ['nothing', ''],
  ['half its headers', 'GET / HTTP/1.1\r\nHo'],
  ['half its body', 'POST /api/guests HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n{'],
])('an HTTP connection that sends %s is closed', async ([, start]) => {
  const server = await limitedServer({ halfOpenSeconds: 1 });
  const socket = await tcpSocket(Number(new URL(server.url).port));
  const status = socket.next();
  socket.write(start);
  expect(await status).toBe('HTTP/1.1 408 Request Timeout');
  await socket.ended;
  await until(() => server.log().includes('went past --half-open-seconds'));
  expect(server.log()).not.toContain('A command failed');
});

test('the bytes of a message that comes slowly are a sign of life, but not for ever', async () => {
  const server = await limitedServer({});
  const { socket, closed } = await rawSocket(server, '/ws');
  socket.send(JSON.stringify({ id: 1, command: 'hello', protocol: 1 }));
  await once(socket, 'message');
  // The head of a text message of 65,535 bytes. No pong can be sent in the middle of it.
  socket._socket.write(Buffer.from([0x81, 0xfe, 0xff, 0xff]));
  socket.pause();
  let seconds = 0;
  for (; seconds < 100 && !server.log().includes('disconnected'); seconds += 5) {
    socket._socket.write('a');
    await server.answer(undefined, 'GET /api/games');
    await server.clock.run(5000);
    await server.answer(undefined, 'GET /api/games');
  }
  expect(seconds).toBeGreaterThanOrEqual(45);
  expect(seconds).toBeLessThanOrEqual(50);
  socket.resume();
  await closed;
});
