import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, type TestContext, test, vi } from 'vitest';
import { folderWith, ServerProcess } from '../../scripts/throwaway/server-process.js';
import { requested, upgradeStatus } from '../support/clients/requests.js';
import { udpClientElsewhere } from '../support/clients/text-clients.js';
import { blocksOf } from '../support/manual.js';
import { certificate } from '../support/process/certificates.js';
import { cannotRun } from '../support/process/programs.js';
import { serverHere, serverProcess, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

const PAGE = 'docs/guides/deploying.md';

/** Runs nginx on loopback, with what `sites` makes of its port. */
async function nginx(context: TestContext, sites: (port: number) => string) {
  const programs = folderWith('nginx', ['/usr/sbin']) ?? cannotRun(context, 'nginx is not installed');
  const server = await ServerProcess.prepare('nginx', 'SIGTERM');
  onTestFinished(() => server.remove());
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const config = `daemon off; pid nginx.pid; error_log stderr notice; events {}
    http { access_log off; ${scratch.join(' ')} ${sites(server.port)} }`;
  writeFileSync(join(server.folder, 'nginx.conf'), config);
  const args = ['-p', server.folder, '-c', 'nginx.conf', '-e', 'stderr'];
  await server.start(join(programs, 'nginx'), args, 'start worker process ');
  return server.port;
}

test("behind the manual's nginx, players get in with their own addresses, and not to what is local", async (context) => {
  const { folder, files, ca } = certificate(context);
  const config = join(folder, 'tickwell.toml');
  writeFileSync(config, blocksOf(PAGE, 'toml')[1]);
  const token = 'a-token-for-prometheus';
  const onLoopback = ['--host', '127.0.0.1', '--public-address', '127.0.0.1'];
  const others = ['--games', 'arena', '--log-format', 'json', '--metrics-token', token];
  const server = await serverProcess('--config', config, ...onLoopback, ...others);
  const port = await nginx(context, (port) =>
    blocksOf(PAGE, 'nginx')[0]
      .replace('listen 443', `listen 127.0.0.1:${port}`)
      .replace('listen [::]:443 ssl;', '')
      .replaceAll('/etc/tickwell', folder)
      .replace('http://127.0.0.1:8080', server.url),
  );
  const url = `https://127.0.0.1:${port}`;
  await udpClientElsewhere(context, server);
  const outsider = { ca, localAddress: '127.0.0.2', headers: { 'X-Forwarded-For': '192.0.2.1, 127.0.0.1' } };

  expect(await requested(`${url}/`, outsider)).toMatchObject({ status: 200, text: expect.stringContaining('<title>') });
  expect(await upgradeStatus(url, { ...outsider, origin: url })).toBe(101);
  const [line] = await until(() => /^.*Client 1 connected.*\n/m.exec(server.log()));
  expect(JSON.parse(line).address).toBe('127.0.0.2');
  expect(await upgradeStatus(url, { ...outsider, origin: 'https://elsewhere.example' })).toBe(403);

  for (const client of [outsider, { ca }]) {
    expect((await requested(`${url}/metrics`, client)).status).toBe(401);
    expect((await requested(`${url}/control/reload`, { ...client, method: 'POST' })).status).toBe(404);
  }
  const scraped = await requested(`${url}/metrics`, { ca, headers: { Authorization: `Bearer ${token}` } });
  expect(scraped.text).toContain('tickwell_players 0');
  expect((await tickwell('reload', '--data', server.data).exited).code).toBe(0);

  vi.stubEnv('NODE_EXTRA_CA_CERTS', files.tlsCert);
  onTestFinished(() => void vi.unstubAllEnvs());
  const bots = await tickwell('bots', 'arena', '--url', url, ...'--count 2 --seconds 1 --link udp --json'.split(' '))
    .exited;
  expect(JSON.parse(bots.stdout).bots).toMatchObject({ played: 2, failed: 0 });
  await until(() => server.log().includes('has moved to UDP'));
});

test('an nginx on loopback that nobody has trusted does not open /metrics', async (context) => {
  const server = await serverHere({ games: [] });
  const port = await nginx(
    context,
    (port) => `server {
      listen 127.0.0.1:${port};
      location /old/ { proxy_pass ${server.url}/; proxy_http_version 1.0; }
      location /forwarding/ { proxy_pass ${server.url}/; proxy_http_version 1.1; proxy_set_header X-Forwarded-For $remote_addr; }
      location /named/ { proxy_pass ${server.url}/; proxy_http_version 1.1; proxy_set_header Host games.example.com; }
    }`,
  );
  for (const way of ['old', 'forwarding', 'named']) {
    expect((await requested(`http://127.0.0.1:${port}/${way}/healthz`)).status, way).toBe(200);
    expect((await requested(`http://127.0.0.1:${port}/${way}/metrics`)).status, way).toBe(401);
  }
  expect((await requested(`${server.url}/metrics`)).status).toBe(200);
  expect(server.log()).toContain('A proxy at 127.0.0.1 is not in --trusted-proxies');
});
