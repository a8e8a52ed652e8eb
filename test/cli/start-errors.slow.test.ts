import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../../src/server/index.js';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { gameFile, scratchFolder, serverHere, serverProcess, sessionOn, tickwell } from '../support/process/servers.js';

/** Runs `tickwell serve`, checks that it fails with one line and nothing else, and returns the line. */
async function failure(...flags: string[]) {
  const usual = ['--port', '0', '--http-port', '0', '--data', scratchFolder(), '--games', 'rps'];
  const { code, stdout, stderr } = await tickwell('serve', ...usual, ...flags).exited;
  expect({ code, stdout, stderr }).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^tickwell: .+\n$/) });
  return stderr.slice('tickwell: '.length, -1);
}

async function portOf(socket) {
  onTestFinished(() => void socket.close());
  await once(socket, 'listening');
  return String(socket.address().port);
}

test.for([
  ['TCP', '--port', () => createServer().listen(0, '127.0.0.1')],
  ['UDP', '--port', () => createSocket('udp4').bind(0, '127.0.0.1')],
  ['HTTP', '--http-port', () => createServer().listen(0, '127.0.0.1')],
] as const)('a taken %s port', async ([, flag, take]) => {
  const port = await portOf(take());
  expect(await failure(flag, port)).toMatch(
    new RegExp(`port ${port} is already in use on 127.0.0.1. Stop what uses it, or choose another with ${flag}$`, 'i'),
  );
});

test('a late error calls a setting what its source does', async () => {
  const port = await portOf(createServer().listen(0, '127.0.0.1'));
  const data = scratchFolder();
  const config = join(scratchFolder(), 'tickwell.toml');
  const faultWith = async (lines: string) => {
    writeFileSync(config, lines);
    return (await tickwell('serve', '--config', config, '--data', data, '--games', 'rps').exited).stderr;
  };
  expect(await faultWith(`port = 0\nhttp-port = ${port}`)).toContain(`choose another with http-port in ${config}\n`);
  expect(await faultWith('port = 0\njwt-key = "none.pem"')).toContain(`tickwell: jwt-key in ${config} must be a file`);

  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('TICKWELL_PORT', port);
  expect(await faultWith('http-port = 0')).toContain('choose another with TICKWELL_PORT\n');

  const options = { data, games: ['rps'], port: 0, httpPort: Number(port), webrtc: false };
  await expect(startServer(options)).rejects.toThrow(/choose another with httpPort$/);
});

test('a server that cannot listen leaves no timer behind for the seats that it has recovered', async () => {
  const first = await serverProcess('--games', 'rps');
  await (await sessionOn(first)).play('rps');
  await first.stop();
  const httpPort = Number(await portOf(createServer().listen(0, '127.0.0.1')));
  const clock = new ManualClock();
  await expect(serverHere({ data: first.data, games: ['rps'], httpPort }, clock)).rejects.toThrow('already in use');
  expect(clock.pending).toBe(0);
});

test("a second server on the first one's port or data folder leaves it running", async () => {
  const first = await serverHere({ games: [], demo: false });
  expect(await failure('--data', first.data, '--port', String(first.port))).toContain('is already in use');
  expect(await failure('--data', first.data)).toContain(`Another server has ${first.data} open`);
  expect((await fetch(`${first.url}/healthz`)).status).toBe(200);
});

test.for([
  [['--prot', '1'], "unknown option '--prot' (Did you mean --port?)"],
  [['surplus'], 'too many arguments'],
  [['--port'], "'--port <port>' argument missing"],
  [['--port', '80.5'], '--port must be a whole number from 0 to 65535'],
  [['--http-port', '65536'], '--http-port must be a whole number from 0 to 65535'],
  [['--port', '21500', '--http-port', '21500'], '--port and --http-port cannot both be 21500. Change one of them'],
  [['--port', '21500', '--webrtc-port', '21500'], '--port and --webrtc-port cannot both be 21500'],
  [['--data', '/proc/nope/x'], 'Cannot use /proc/nope/x as the data folder'],
  [['--hosts', '0'], '--hosts must be a whole number from 1 to 256'],
  [['--host', ''], '--host must not be empty'],
  [['--games', 'rps,chess'], 'There is no game "chess". Give a path, or one of: arena, '],
  [['--practice', 'snake'], 'The practice game "snake" is not served. Use one of: rps'],
])('the flags %j', async ([flags, message]) => {
  expect(await failure(...flags)).toContain(message);
});

test('a practice game with no text mode', async () => {
  expect(await failure('--games', LOBBY_GAMES, '--practice', 'mute')).toBe('The practice game "mute" has no text mode');
});

test('a folder with no game, and a file as the data folder', async () => {
  expect(await failure('--games', scratchFolder())).toContain('holds no game');
  expect(await failure('--data', gameFile(''))).toMatch(/^Cannot use .* as the data folder/);
});

test.for([
  ['does not parse', 'export default {', /game\.ts:1:17: Expected/],
  ['imports what is not there', "import './gone.js';", /game\.ts:1:8: Could not resolve "\.\/gone\.js"/],
  [
    'is in Latin-1',
    Buffer.from("export default 'Café';", 'latin1'),
    /game\.ts is not UTF-8\. Save it in that encoding$/,
  ],
  ['exports no game', 'export const a = 1;', /game\.ts does not load: The file must end with: export default .*\)$/],
  ['throws', "\nthrow new Error('one\\ntwo');", /game\.ts does not load: one two \(at .*game\.ts:2:7\)$/],
  [
    'has a mistake in its schema',
    "import { defineGame } from 'tickwell';\nexport default defineGame({ id: 'A b' });",
    /game\.ts does not load: Game "A b": .* \(at .*game\.ts:2:16\)$/,
  ],
] as const)('a game file that %s', async ([, source, message]) => {
  expect(await failure('--games', gameFile(source))).toMatch(message);
});
