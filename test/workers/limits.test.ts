import { expect, onTestFinished, test } from 'vitest';
import { bareSession, METRICS_TOKEN, metric } from '../../bench/stress/wires.js';
import { systemClock } from '../../src/base/clock.js';
import { udpLinks } from '../../src/link/node/udp-links.js';
import { serverWithAdmin } from '../admin/setup.js';
import { metricsOf } from '../support/clients/metrics.js';
import { times } from '../support/process/limited-server.js';
import { serverHere, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

async function bare(at) {
  const session = await bareSession(at);
  onTestFinished(() => session.socket.terminate());
  return session;
}

const sessionsOn = async (server, wire: string) => (await metricsOf(server))[`tickwell_sessions{wire="${wire}"}`];

test.for([0, 2])(
  'with %i workers, a session counts as a connection for as long as its link lives',
  async (gateways) => {
    const server = await serverHere({ games: ['rps'], maxConnections: 2, gateways });
    const links = await times(2, async () => {
      const { ask, socket } = await bare(server);
      const link = await udpLinks(new URL(server.url)).make(ask, {
        clock: systemClock,
        eager: true,
        maxMessageBytes: 999,
      });
      onTestFinished(() => link.close(1000, ''));
      await until(() => link.isOpen);
      return { link, socket };
    });
    await until(() => server.log().match(/moved to UDP/g)?.length === 2);
    for (const { socket } of links) socket.terminate();
    await Promise.all(links.map(({ socket }) => socket.closed));
    for (let i = 0; i < 5; i++)
      await expect(sessionOn(server, { retryMs: 0 })).rejects.toThrow('Too many connections to the server');
    links[0].link.close(1000, '');
    expect(await until(() => sessionOn(server, { retryMs: 0 }).catch(() => undefined))).toMatchObject({
      status: 'connected',
    });
  },
);

test.for([0, 2])('with %i workers, the metrics count every session and its bytes, and ping none', async (gateways) => {
  const server = await serverHere({ games: ['rps'], gateways });
  const sessions = await times(4, () => bare(server));
  let pings = 0;
  for (const { socket } of sessions) socket.on('ping', () => pings++);
  const received = async () => (await metricsOf(server))['tickwell_received_bytes_total{wire="websocket"}'];
  const before = await received();
  for (const { ask } of sessions) await ask('ping', { padding: 'x'.repeat(1000) });
  expect((await received()) - before).toBeGreaterThan(4000);
  for (const { ask } of sessions) await ask('games');
  expect([await sessionsOn(server, 'websocket'), pings]).toEqual([4, 0]);
});

test("what an address spends through one worker counts in the others, and each one's refusals are counted", async () => {
  const settings = {
    gateways: 2,
    addressCommandsPerSecond: 1,
    trustedProxies: ['127.0.0.1'],
    metricsToken: METRICS_TOKEN,
  };
  const server = await serverHere({ games: ['rps'], ...settings });
  const from = '203.0.113.9';
  const [first, second] = await times(2, () => bare({ ...server, from }));
  const outcome = ({ ask }) => ask('ping').then(String, ({ code }) => code);
  const refusals = async () => (await metric(server, 'refusals_total')).addressCommandsPerSecond;
  while ((await outcome(first)) !== 'rate-limited');
  expect(await refusals()).toBe(1);
  await refusals();
  expect(await outcome(second)).toBe('rate-limited');
  expect(server.log()).toContain(`${from} went past --address-commands-per-second`);
});

test("the admin page lists every worker's sessions with their round trips, and a ban closes them all", async () => {
  const { server, admin } = await serverWithAdmin({ gateways: 2, trustedProxies: ['127.0.0.1'] });
  const sessions = await times(2, () => bare({ ...server, from: '203.0.113.9' }));
  const listed = await until(async () => {
    const { body } = await admin('GET /admin/nodes');
    const items = body[0].sessions.items;
    return items.every(({ roundTripMs }) => roundTripMs >= 0) && items;
  });
  expect(listed).toMatchObject(sessions.map(() => ({ wire: 'websocket', address: '203.0.113.9' })));
  await admin('POST /admin/bans', { address: '203.0.113.9', reason: 'Cheating' });
  for (const { socket } of sessions) expect(await socket.closed).toBe('Your address is banned: Cheating');
});
