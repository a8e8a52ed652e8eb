import { expect, test } from 'vitest';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import {
  boundClient,
  logged,
  seatedPlayer,
  tcpClient,
  udpClient,
  udpClientElsewhere,
} from '../support/clients/text-clients.js';
import { DeadlineClock } from '../support/in-memory/deadline-clock.js';
import { serverHere } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const clock = new DeadlineClock();
const server = sharedServer({ games: ['rps', LOBBY_GAMES], practice: 'pair' }, clock);

async function unbound(on = server) {
  const [tcp, udp] = [await tcpClient(on), await udpClient(on)];
  return { tcp, udp, token: await tcp.token() };
}

/** Sends the datagrams, checks that nothing answers them, and tells whether they bound the address. */
async function binds(udp, token: string, datagrams, on = server) {
  const bindings = () => on.log().split(`at ${udp.name} is bound`).length;
  const before = bindings();
  udp.send(...datagrams);
  expect(await udp.settle(token)).toEqual([]);
  return bindings() > before;
}

test.for(['', '\n', '\r\n'])('a bare id and %j binds with no reply', async (end) => {
  const { tcp, udp, token } = await unbound();
  expect(await binds(udp, token, [`${tcp.id}${end}`])).toBe(true);
  expect(await udp.ask('hello')).toBe('echo hello');
});

test('an address that is not bound is sent nothing', async () => {
  const { tcp, udp, token } = await unbound();
  const junk = ['', 'r', '0', '99999', `0${tcp.id}`, `${tcp.id}x`, `${tcp.id}.0`, 'f'.repeat(48), '0'.repeat(34)];
  const oversized = `${tcp.id}\n`.padEnd(1025);
  expect(await binds(udp, token, [...junk, oversized, Uint8Array.of(255, 0, 192)])).toBe(false);
});

test('a bare id does not bind from another IP address', async (context) => {
  const { tcp, token } = await unbound();
  expect(await binds(await udpClientElsewhere(context, server), token, [`${tcp.id}`, 'hello'])).toBe(false);
});

test('a bare id does not bind a session that is bound already', async () => {
  const { tcp, udp, token } = await boundClient(server);
  expect(await binds(await udpClient(server), token, [`${tcp.id}`, 'hello'])).toBe(false);
  expect(await udp.ask('mine')).toBe('echo mine');
});

test("from a bound address, another session's id is only a move", async () => {
  const [{ udp }, other] = [await boundClient(server), await tcpClient(server)];
  expect(await udp.ask(`${other.id}`)).toBe(`echo ${other.id}`);
});

test('the id and token of a closed session do nothing, and its address is free again', async () => {
  const gone = await boundClient(server);
  await gone.tcp.ask('quit');
  await logged(server, `Client ${gone.tcp.id} disconnected.`);
  const { tcp, token } = await unbound();
  expect(await binds(gone.udp, token, [`${gone.tcp.id}`, gone.token, 'hello'])).toBe(false);
  expect(await binds(gone.udp, token, [`${tcp.id}`])).toBe(true);
});

test('a token binds from any address, by a challenge shorter than itself', async (context) => {
  const { tcp, token } = await unbound();
  const udp = await udpClientElsewhere(context, server);
  expect(await tcp.token()).toBe(token);
  const challenge = await udp.ask(token);
  expect(challenge).toMatch(/^challenge [0-9a-f]+\n$/);
  expect(challenge.length).toBeLessThan(token.length);
  expect(await binds(udp, token, ['hello'])).toBe(false);
  const nonce = challenge.slice('challenge '.length);
  expect(await binds(udp, token, [nonce, nonce])).toBe(true);
  expect(await udp.ask('hello')).toBe('echo hello');
});

test('a nonce works only unchanged, from the address that it was sent to', async () => {
  const { udp, token } = await unbound();
  const nonce = await udp.nonce(token);
  expect(await binds(await udpClient(server), token, [nonce])).toBe(false);
  expect(await binds(udp, token, [nonce.slice(0, -1) + (nonce.endsWith('0') ? '1' : '0')])).toBe(false);
  expect(await binds(udp, token, [nonce])).toBe(true);
});

test.for([
  [10_000, true],
  [20_000, false],
] as const)('after %i ms, whether a nonce binds is %s', async ([ms, works]) => {
  const { udp, token } = await unbound();
  const nonce = await udp.nonce(token);
  clock.advance(ms);
  expect(await binds(udp, token, [nonce])).toBe(works);
});

test('rebinding moves the seat to the new address, and an old nonce does not move it back', async () => {
  const { tcp, udp: older, token } = await seatedPlayer(server, 'pair');
  const used = await older.nonce(token);
  expect(await binds(older, token, [used])).toBe(true);
  const newer = await udpClient(server);
  expect(await binds(newer, token, [await newer.nonce(token)])).toBe(true);
  expect(await binds(older, token, [used, `${tcp.id}`, 'old'])).toBe(false);
  expect(await newer.ask('new')).toBe('echo new');
  await tcp.ask('leave');
  expect(await newer.next()).toBe('Farewell\n');
  expect(await older.settle(token)).toEqual([]);
});

test("an address that proves a second session is that session's alone", async () => {
  const first = await seatedPlayer(server, 'pair');
  const { token } = await unbound();
  expect(await binds(first.udp, token, [await first.udp.nonce(token)])).toBe(true);
  await first.tcp.ask('quit');
  await first.tcp.closed;
  expect(await first.udp.ask('hello')).toBe('echo hello');
});

test('with bare ids off, only the token binds', async () => {
  const strict = await serverHere({ games: ['rps'], bareIds: false, demo: false }, new DeadlineClock());
  const { tcp, udp, token } = await unbound(strict);
  expect(await binds(udp, token, [`${tcp.id}\n`, 'r'], strict)).toBe(false);
  udp.send(await udp.nonce(token));
  expect(await udp.ask('r')).toMatch(/^[rps]r /);
});

test('datagrams right behind the handshake, or in it, all arrive in order', async () => {
  const { tcp, udp } = await unbound();
  const moves = Array.from({ length: 40 }, (_, i) => `move${i}\n`);
  udp.send(`${tcp.id}\n${moves[0]}`, ...moves.slice(1));
  expect(await udp.upTo('echo move39')).toEqual(moves.map((move) => `echo ${move}`));
});

test('an unbound join waits 500 ms for the handshake, and what follows that reaches the world', async () => {
  const { tcp, udp } = await unbound();
  await tcp.ask('auth mario Its-aMe');
  const joined = tcp.ask(`join ${await tcp.run('rps')}`);
  await until(() => clock.isWaiting(500));
  await clock.run(499);
  udp.send(`${tcp.id}\nr`, 's');
  expect(await joined).toBe('ok');
  expect([await udp.next(), await udp.next()]).toEqual([expect.stringMatching(/^.r /), expect.stringMatching(/^.s /)]);
});

test('after 500 ms the join fails, and the commands behind it keep their order', async () => {
  const tcp = await tcpClient(server);
  await tcp.ask('auth mario Its-aMe');
  tcp.socket.write('join 1\nleave\n');
  await until(() => clock.isWaiting(500));
  clock.advance(500);
  expect(await tcp.take(2)).toEqual(['err UDP_handshake_required', 'err Not_in_a_world']);
});

test('a datagram may have 1,024 bytes, and a longer one gets an error and is not played', async () => {
  const { udp } = await boundClient(server);
  expect(await udp.ask('x'.repeat(1025))).toBe('err Datagram_is_longer_than_1024_bytes\n');
  expect(await udp.ask('x'.repeat(1024))).toBe(`echo ${'x'.repeat(1024)}`);
});
