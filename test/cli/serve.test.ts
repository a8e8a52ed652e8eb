import { writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { VERSION } from '../../src/base/package-paths.js';
import { DEFAULTS } from '../../src/server/settings/settings.js';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { logged, tcpClient, udpClient } from '../support/clients/text-clients.js';
import { gameFile, serverProcess, sessionOn } from '../support/process/servers.js';

const gameCalled = (id: string) =>
  `import { defineGame } from 'tickwell';
  export default defineGame({ id: '${id}', name: 'Mine', seats: { max: 1 } }).rules({});`;

test('it listens on loopback, at 9999 and 8080, unless told otherwise', () => {
  expect(DEFAULTS).toMatchObject({ host: '127.0.0.1', port: 9999, httpPort: 8080, demo: false, bareIds: true });
});

test('it prints where it listens and who comes and goes, is healthy, and stops cleanly', async () => {
  const server = await serverProcess();
  const health = await fetch(`${server.url}/healthz`);
  expect([health.status, await health.text()]).toEqual([200, 'ok\n']);
  await (await tcpClient(server)).ask('quit');
  await logged(server, 'disconnected.');
  (await sessionOn(server)).close();
  await logged(server, '[WS] Client 1 disconnected.');

  const { code, stdout, stderr } = await server.stop('SIGTERM');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout.split('\n')).toEqual([
    `Tickwell ${VERSION}`,
    `Server listening at port ${server.port}`,
    expect.stringMatching(/^WebRTC on UDP at 127.0.0.1:\d+$/),
    expect.stringMatching(/^\d socket worker/),
    `Text lobby on TCP and play on UDP at 127.0.0.1:${server.port}; pages and WebSocket at ${server.url}/`,
    expect.stringMatching(/^Games: arena, .*rps, .*snake.*\. Data in /),
    '[TCP] Client 1 connected',
    '[TCP] Client 1 disconnected.',
    '[WS] Client 1 connected',
    '[WS] Client 1 disconnected.',
    'Server stopped. Its worlds resume at the next start',
    '',
  ]);
});

test("--games takes ids, files, a game's folder and a folder of games", async () => {
  const folder = dirname(gameFile(gameCalled('in-folder')));
  const file = join(folder, 'other.ts');
  writeFileSync(file, gameCalled('in-file'));
  const server = await serverProcess('--games', `rps, ${relative('.', file)},${folder},${LOBBY_GAMES},rps`);
  const session = await sessionOn(server);
  expect((await session.games()).map(({ id }) => id).join(' ')).toBe('gallery in-file in-folder mute pair rps');
  expect((await session.play('in-file')).status).toBe('playing');
});

test('--no-bare-ids leaves only the token', async () => {
  const server = await serverProcess('--games', 'rps', '--no-bare-ids');
  const [tcp, udp] = [await tcpClient(server), await udpClient(server)];
  udp.send('1', 'r');
  udp.send(await udp.nonce(await tcp.token()));
  expect(await udp.ask('p')).toMatch(/^[rps]p /);
});
