import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { findNats } from '../../scripts/throwaway/nats.js';
import { findPostgres } from '../../scripts/throwaway/postgres.js';
import { packagePath } from '../../src/base/package-paths.js';
import { cannotRun } from '../support/process/programs.js';
import { sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

test('npm run cluster starts three nodes that share their worlds, and Ctrl-C leaves nothing behind', async (context) => {
  if (!findNats() || !findPostgres()) cannotRun(context, 'nats-server or PostgreSQL is not installed');
  const child = spawn(process.execPath, [
    packagePath('scripts/cluster.js'),
    '--port',
    '0',
    '--http-port',
    '0',
    '--games',
    'snake',
  ]);
  const exited = once(child, 'close');
  onTestFinished(() => void child.kill('SIGINT'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  await until(() => output.includes('TICKWELL_NATS=') || child.exitCode !== null, 100_000);
  const nodes = Array.from(output.matchAll(/(http:\S+) +process (\d+) +--data (\S+)/g), ([, url, pid, data]) => ({
    url,
    pid,
    data,
  }));
  expect(nodes, output).toHaveLength(3);
  const seat = await (await sessionOn(nodes[0])).play('snake');
  for (const node of nodes)
    expect((await (await sessionOn(node)).join(seat.invite, { spectate: true })).world).toBe(seat.world);

  child.kill('SIGINT');
  expect(await exited).toEqual([0, null]);
  for (const { pid, data } of nodes) {
    expect(existsSync(data)).toBe(false);
    expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');
  }
});
