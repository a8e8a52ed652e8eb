import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { SignJWT } from 'jose';
import { expect, onTestFinished, test } from 'vitest';
import { VERSION } from '../../src/base/package-paths.js';
import { withoutCredentials } from '../../src/server/log/redact.js';
import { apiOf } from '../support/clients/api.js';
import { upgradeStatus } from '../support/clients/requests.js';
import { boundClient, logged, tcpClient } from '../support/clients/text-clients.js';
import { terminal } from '../support/clients/tmux.js';
import { gameFile, scratchFolder, serverProcess, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

const linesOf = (stdout: string) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

const jwtSecret = 'a-secret-of-at-least-32-characters';
const LOUD = `import { defineGame } from 'tickwell';
  export default defineGame({ id: 'loud', name: 'Loud', seats: { max: 1 } }).rules({
    join() {
      console.log('100%s \\u001b[2J\\u009b "said"');
      throw new Error('No way into postgres://game:hunter2@db/game with ${jwtSecret}');
    },
  });`;

test("in a pipe every line is JSON, a game's own and its errors too", async () => {
  const server = await serverProcess('--log-format', 'auto', '--games', gameFile(LOUD), '--jwt-secret', jwtSecret);
  await tcpClient(server);
  await expect((await sessionOn(server)).play('loud')).rejects.toThrow();
  await logged(server, 'said');
  await logged(server, 'No way into');
  const { stdout, stderr } = await server.stop('SIGTERM');
  const lines = linesOf(stdout);
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(stderr).toBe('');
  expect(lines.slice(0, 2)).toEqual([
    { level: 'info', time, msg: `Tickwell ${VERSION}` },
    { level: 'info', time, msg: `Server listening at port ${server.port}` },
  ]);
  expect(lines).toContainEqual({ level: 'info', time, address: '127.0.0.1', msg: '[TCP] Client 1 connected' });
  expect(lines).toContainEqual({ level: 'info', time, source: 'game', msg: '100%s \\u{1b}[2J\\u{9b} "said"' });
  expect(lines.find(({ level }) => level === 'error').detail).toMatch(
    /postgres:\/\/\[hidden]@db\/game with \[hidden]\n.*game\.ts:5/,
  );
  expect(stdout).not.toMatch(new RegExp(`hunter2|${jwtSecret}`));
});

const anyPorts = ['--port', '0', '--http-port', '0', '--games', 'rps'];

test('on a terminal it is sentences', async (context) => {
  const screen = await terminal(context);
  const run = screen.tickwell('serve', ...anyPorts, '--data', scratchFolder(), '--log-format', 'auto');
  expect(await screen.shows('Data in')).toMatch(/^Server listening at port \d+ *$/m);
  run.signal('SIGTERM');
  expect(await run.exitCode()).toBe(0);
});

test.for(['text', 'json'])('a level leaves out what is below it, in %s', async (format) => {
  const flags = ['--lag', '1', '--no-webrtc', '--log-format', format, '--log-level', 'warn'];
  const run = tickwell('serve', ...anyPorts, '--data', scratchFolder(), ...flags);
  await logged(run, 'A bad network is simulated');
  expect((await run.stop('SIGTERM')).all).toMatch(/^[^\n]*warn[^\n]*\n$/i);
});

test('no password or token that crosses any wire gets into the log', async () => {
  const metricsToken = 'the-token-of-prometheus';
  const flags = ['--log-format', 'json', '--games', 'rps', '--jwt-secret', jwtSecret, '--metrics-token', metricsToken];
  const server = await serverProcess(...flags);
  const secrets = [
    jwtSecret,
    metricsToken,
    'Its-aMe',
    JSON.parse(readFileSync(join(server.data, 'control.json'), 'utf8')).secret,
  ];
  const secret = (text = `Hush${secrets.length}hush`) => secrets[secrets.push(text) - 1];
  const jwt = secret(
    await new SignJWT({ sub: 'ada' })
      .setProtectedHeader({ alg: 'HS256' })
      .setExpirationTime('1h')
      .sign(Buffer.from(jwtSecret)),
  );

  const { tcp, udp, token } = await boundClient(server);
  udp.send(secret(await udp.nonce(secret(token))));
  for (const slip of [`auth mario ${secret()}`, `auth ${secret()} mario`, `atuh mario ${secret()}`, secret()])
    expect(await tcp.ask(slip)).toMatch(/^err /);
  expect(await tcp.ask(`register texter ${secret()}`)).toBe('ok');

  const password = secret();
  const registered = await apiOf(server)('POST /accounts', { name: 'caller', password });
  const api = apiOf(server, secret(registered.body.token));
  expect((await api('PUT /account/password', { password, newPassword: secret() })).status).toBe(204);
  expect((await api('POST /sessions', `{"password": "${secret()}`)).status).toBe(400);
  expect((await apiOf(server, secret())(`GET /nothing?token=${secret()}`)).status).toBe(401);
  secret((await apiOf(server)('POST /sessions', { jwt })).body.token);
  expect((await apiOf(server)('POST /sessions', { jwt: `${jwt}x` })).status).toBe(401);
  await fetch(`${server.url}/metrics`, { headers: { Authorization: `Bearer ${metricsToken}` } });
  expect(await upgradeStatus(server.url, { auth: `mario:${secret()}`, headers: { Cookie: secret() } })).toBe(101);

  for (const link of ['websocket', 'auto'] as const) {
    const session = await sessionOn(server, { link });
    const seat = await session.play('rps');
    await until(() => link === 'websocket' || session.stats.link === 'udp');
    secrets.push(session.token);
    await seat.leave();
    await expect(session.signIn('mario', secret())).rejects.toThrow();
    await session.signIn('mario', 'Its-aMe');
    secrets.push(session.token);
  }
  expect((await tickwell('reload', '--data', server.data).exited).code).toBe(0);

  const { all } = await server.stop('SIGTERM');
  expect(all).toContain('has moved to UDP');
  expect(secrets.filter((each) => typeof each !== 'string' || all.includes(each))).toEqual([]);
});

test('a database that hangs up is named without its password', async () => {
  const rude = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void rude.close());
  await once(rude, 'listening');
  const place = `127.0.0.1:${(rude.address() as AddressInfo).port}/games`;
  const database = ['--database', `postgres://me:hunter2@${place}?password=hunter2`];
  const { code, all } = await tickwell('serve', ...anyPorts, '--data', scratchFolder(), ...database).exited;
  expect({ code, all }).toEqual({ code: 1, all: expect.stringContaining(place) });
  expect(all).not.toContain('hunter2');
});

test.for([
  ['nats://token@bus:4222, nats://me:pw@bus2', 'nats://[hidden]@bus:4222, nats://[hidden]@bus2'],
  ['postgres://me:p@ss/w#rd@db/x failed', 'postgres://[hidden]@db/x failed'],
  ['postgres://db/x?sslmode=require&password=pw&a=1', 'postgres://db/x?sslmode=require&password=[hidden]&a=1'],
  ['GET https://id.example/keys?access_token=abc', 'GET https://id.example/keys?access_token=[hidden]'],
  ['Authorization: Bearer 0123456789abcdef0123', 'Authorization: Bearer [hidden]'],
  ['bad eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.c2lnbmVk!', 'bad [hidden]!'],
  ['must be like tls://user:password@host', 'must be like tls://user:password@host'],
  ['at file:///app/node_modules/@hono/x.js for a@b.example', 'at file:///app/node_modules/@hono/x.js for a@b.example'],
])('%s is shown as %s', ([text, shown]) => {
  expect(withoutCredentials(text)).toBe(shown);
});
