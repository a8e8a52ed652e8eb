import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { logged } from '../support/clients/text-clients.js';
import { serverProcess } from '../support/process/servers.js';

test('play moves to a WebRTC data channel', async () => {
  const server = await serverProcess('--games', 'rps');
  const script = packagePath('test/netcode/webrtc-player.js');
  const player = spawn(process.execPath, [script, server.url], { stdio: ['ignore', 'pipe', 'inherit'] });
  onTestFinished(() => void player.kill('SIGKILL'));
  const [printed] = await Promise.race([once(player.stdout, 'data'), once(player, 'close')]);
  expect(String(printed)).toBe('["rock","paper","scissors"]\n');
  await logged(server, 'has moved to WebRTC');
});
