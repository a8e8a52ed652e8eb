import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { cpuBetween, readCpu } from '../../bench/harness/usage.js';
import { skipAloud } from '../support/process/programs.js';

/** At each line that it reads, it has a child use this much CPU. It answers with what the child says that it used. */
const SPENDER = `
  const spin = 'const ms = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000; while (ms() < 300); console.log(String(ms()))';
  process.stdin.on('data', () => process.stdout.write(require('node:child_process').execFileSync(process.execPath, ['-e', spin])));
  console.log('ready');`;

test("the benchmark counts the CPU of a server's whole process group, with children that have ended", async (context) => {
  if (process.platform !== 'linux') skipAloud(context, 'Only Linux gives CPU times this finely');
  const group = spawn(process.execPath, ['-e', SPENDER], { detached: true });
  onTestFinished(() => void group.kill('SIGKILL'));
  await once(group.stdout, 'data');
  const before = readCpu(group.pid);
  group.stdin.write('\n');
  const spent = Number((await once(group.stdout, 'data'))[0]);
  const { user, system } = cpuBetween(before, readCpu(group.pid), 2);
  // Each of the figures that are added up is cut to 10 ms, and starting and ending the child costs some more.
  expect(user + system).toBeGreaterThan((spent - 50) / 2);
  expect(user + system).toBeLessThan(spent);
});
