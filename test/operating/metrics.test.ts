import { expect, test } from 'vitest';
import { metricsOf } from '../support/clients/metrics.js';
import { boundClient, tcpClient } from '../support/clients/text-clients.js';
import { readPage } from '../support/manual.js';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

test('players, sessions, worlds, ticks and commits are counted', async () => {
  const server = await serverHere({ games: ['arena', 'rps'] });
  expect(await metricsOf(server)).toMatchObject({ tickwell_players: 0, 'tickwell_worlds{game="arena"}': 0 });
  const [plain, linked] = [await sessionOn(server), await sessionOn(server, { link: 'auto' })];
  await tcpClient(server);
  await plain.play('arena');
  await linked.play('arena');
  const busy = await until(async () => {
    const now = await metricsOf(server);
    return now['tickwell_sessions{wire="udp"}'] && now.tickwell_tick_seconds_count && now;
  });
  expect(busy).toMatchObject({
    tickwell_players: 2,
    'tickwell_sessions{wire="tcp"}': 1,
    'tickwell_sessions{wire="websocket"}': 1,
    'tickwell_sessions{wire="udp"}': 1,
    'tickwell_sessions{wire="webrtc"}': 0,
    'tickwell_worlds{game="arena"}': 1,
    'tickwell_worlds{game="rps"}': 0,
    'tickwell_host_restarts_total{cause="died"}': 0,
  });
  for (const name of [
    'tick_seconds_sum',
    'store_commit_seconds_sum',
    'host_busy_ratio',
    'sent_bytes_total{wire="udp"}',
  ])
    expect(busy[`tickwell_${name}`], name).toBeGreaterThan(0);

  // Frames are written past the socket's own count.
  const sent = 'tickwell_sent_bytes_total{wire="websocket"}';
  const before = plain.stats.bytesReceived;
  await until(() => plain.stats.bytesReceived > before + 400);
  const received = plain.stats.bytesReceived;
  expect((await metricsOf(server))[sent]).toBeGreaterThan(received);

  plain.close();
  linked.close();
  await until(async () => (await metricsOf(server)).tickwell_players === 0);
  expect((await metricsOf(server))[sent]).toBeGreaterThan(received);
});

test("a text client's bytes are counted exactly, and stay counted when it has gone", async () => {
  const server = await serverHere({ games: ['rps'] });
  const { tcp, token } = await boundClient(server);
  await tcp.ask('quit');
  await tcp.closed;
  await until(async () => (await metricsOf(server))['tickwell_sessions{wire="tcp"}'] === 0);
  expect(await metricsOf(server)).toMatchObject({
    'tickwell_received_bytes_total{wire="tcp"}': 'token\nquit\n'.length,
    'tickwell_sent_bytes_total{wire="tcp"}': `id 1\ntoken ${token}\nok\n`.length,
    'tickwell_received_bytes_total{wire="udp"}': `1\n${token}`.length,
    'tickwell_sent_bytes_total{wire="udp"}': 'challenge \n'.length + 34,
  });
});

test('loss on a link shows', async () => {
  const server = await serverHere({ games: ['arena'], loss: 0.1 });
  await (await sessionOn(server, { link: 'auto' })).play('arena');
  expect(await until(async () => (await metricsOf(server)).tickwell_link_loss_ratio)).toBeLessThan(1);
});

test('a host that dies is counted, and one that a reload dismisses is not', async () => {
  const game = gameFile(`import { defineGame } from 'tickwell';
    export default defineGame({ id: 'fatal', name: 'Fatal', seats: { max: 1 } }).rules({ join() { process.exit(3); } });`);
  const server = await serverHere({ games: ['rps'] });
  await server.reload([game]);
  const died = 'tickwell_host_restarts_total{cause="died"}';
  expect((await metricsOf(server))[died]).toBe(0);
  await expect((await sessionOn(server)).play('fatal')).rejects.toThrow();
  expect((await metricsOf(server))[died]).toBeGreaterThan(0);
});

test('a forwarded request needs the token', async () => {
  const metricsToken = 'sixteen-letters-or-more';
  const [open, guarded] = [await serverHere({ games: [] }), await serverHere({ games: [], metricsToken })];
  const status = async ({ url }, Authorization: string) =>
    (await fetch(`${url}/metrics`, { headers: { 'X-Forwarded-For': '127.0.0.1', Authorization } })).status;
  for (const wrong of ['', 'Bearer ', 'Bearer undefined', `Bearer ${metricsToken}x`, metricsToken])
    expect([await status(open, wrong), await status(guarded, wrong)], wrong).toEqual([401, 401]);
  expect(await status(guarded, `Bearer ${metricsToken}`)).toBe(200);
  expect(await metricsOf(guarded)).toMatchObject({ tickwell_players: 0 });
});

test('the manual lists every metric', async () => {
  const text = await (await fetch(`${(await serverHere({ games: [] })).url}/metrics`)).text();
  const names = (page: string, pattern: RegExp) => Array.from(page.matchAll(pattern), ([, name]) => name).sort();
  const listed = names(readPage('docs/guides/monitoring.md'), /^\| `([a-z]+_\w+)` +\|/gm);
  expect(listed).toEqual(names(text, /^# TYPE (\w+)/gm));
});

test('a server with nothing wrong is ready', async () => {
  const neverOverloaded = { overloadBusyPercent: 0, overloadLateMs: 0, overloadLoopMs: 0, overloadStoreMs: 0 };
  const response = await fetch(`${(await serverHere({ games: [], ...neverOverloaded })).url}/readyz`);
  expect([response.status, await response.text()]).toEqual([200, 'ok\n']);
});
