import { expect, onTestFinished, test } from 'vitest';
import { tcpSocket, webSocket } from '../../bench/stress/wires.js';
import { TELLING_MS } from '../../src/gateway/network/connection-limits.js';
import { site } from '../embedding/site.js';
import { tcpClient } from '../support/clients/text-clients.js';
import { limitedServer, times } from '../support/process/limited-server.js';
import { sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const PER_ADDRESS = 'Too many connections from one address: the limit is 2';

test('an address has only so many connections, on every wire together, and is told so on each', async () => {
  const server = await limitedServer({ addressConnections: 2, limitLoopback: true, trustedProxies: [] });
  const first = await tcpClient(server);
  await server.session();
  const third = await tcpClient(server);
  expect(third.greeting).toBe(`err ${PER_ADDRESS.replaceAll(' ', '_')}`);
  await third.closed;
  await expect(sessionOn(server, { retryMs: 0 })).rejects.toThrow(PER_ADDRESS);
  expect(await (await webSocket(server, '/io-game')).closed).toBe(PER_ADDRESS);
  expect(await server.answer(undefined, 'GET /api/games')).toBe(`429 ${PER_ADDRESS}`);
  expect(server.log().match(/127.0.0.1 went past --address-connections/g)).toHaveLength(1);

  first.socket.destroy();
  expect(await until(async () => (await server.answer(undefined, 'GET /api/games')) === 200)).toBe(true);
});

test('one that is turned away and says nothing is closed', async () => {
  const server = await limitedServer({ maxConnections: 1 });
  await tcpClient(server);
  const silent = await tcpSocket(Number(new URL(server.url).port));
  await until(() => server.log().includes('--max-connections'));
  await server.clock.run(TELLING_MS);
  expect(await silent.ended).toBe('');
});

test('behind a proxy, clients count by their own address, and IPv6 by its /64', async () => {
  const server = await limitedServer({ addressConnections: 2, limitLoopback: true });
  const addresses = ['2001:db8::1', '2001:db8::ffff:2', '2001:db8::3', '2001:db8:0:1::1', '203.0.113.1'];
  const outcomes = await times(5, (i) => server.session(addresses[i]).then(() => 'ok', String));
  expect(outcomes).toEqual(['ok', 'ok', `Error: ${PER_ADDRESS}`, 'ok', 'ok']);
  expect(await server.refusals()).toEqual({ addressConnections: 1 });
});

test('loopback is exempt from the limits on addresses, but not from that on the server', async () => {
  const limits = { addressConnections: 1, addressGuestsPerHour: 1, addressJoinsPerMinute: 1, maxConnections: 3 };
  const server = await limitedServer(limits);
  for (const session of await times(3, () => server.session())) {
    expect(await session.outcome('guest')).toBe('ok');
    expect(await session.outcome('play', { game: 'arena' })).toBe('ok');
  }
  expect(await server.answer(undefined, 'GET /')).toBe('503 Too many connections to the server: the limit is 3');
});

test('a browser that is turned away gets a page that tries again, and the API its error', async () => {
  const server = await limitedServer({ maxConnections: 1 });
  await tcpClient(server);
  const get = (path: string) => fetch(server.url + path, { headers: { Accept: 'text/html,*/*;q=0.8' } });
  const page = await get('/games/rps/');
  expect([page.status, page.headers.get('Content-Type')]).toEqual([503, 'text/html']);
  expect(page.headers.get('Refresh')).toMatch(/^[3-6]$/);
  expect(await page.text()).toContain('Too many connections to the server: the limit is 1');
  expect(await (await get('/api/games')).json()).toMatchObject({ error: { code: 'busy' } });
});

test('a server that is full is healthy and gives its metrics, but is not ready', async () => {
  const server = await limitedServer({ maxConnections: 1 });
  await tcpClient(server);
  const statusOf = async (path: string) => (await fetch(server.url + path)).status;
  expect(await Promise.all(['/healthz', '/readyz'].map(statusOf))).toEqual([200, 503]);
  expect(await server.refusals()).toEqual({ maxConnections: 3 });
});

test("a page's script and styles come even on a connection that is one too many, which is then closed", async () => {
  const server = await limitedServer({ maxConnections: 1 });
  await tcpClient(server);
  for (const [path, status] of Object.entries({ 'main.js': 200, 'main.css?v=2': 200, '?main.js': 503 })) {
    const answer = await fetch(`${server.url}/games/rps/${path}`);
    expect([answer.status, answer.headers.get('Connection')]).toEqual([status, 'close']);
    await answer.text();
  }
});

test("in another program's server, WebSockets are counted", async () => {
  const server = await site({ addressConnections: 2, limitLoopback: true });
  const sockets = await times(3, () => webSocket(server));
  onTestFinished(() => sockets.forEach((socket) => void socket.terminate()));
  expect(await sockets[2].closed).toBe(PER_ADDRESS);
  expect(sockets.slice(0, 2).map(({ readyState }) => readyState)).toEqual([1, 1]);
});
