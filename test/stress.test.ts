import { execFile } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../src/server/package.js';

/** Each script judges its own run, and prints the reason if it fails. */
function outputOf(script: string, ...args: (string | number)[]) {
  return new Promise<string>((resolve) => {
    const command = [packagePath(`bench/stress/${script}.js`), ...args.map(String)];
    const child = execFile(process.execPath, command, (error, stdout, stderr) =>
      resolve(stdout + stderr + (error ?? '')),
    );
    onTestFinished(() => void child.kill());
  });
}

test('players miss no tick while others flood, never read or send a byte a second, and those are stopped', async () => {
  expect(await outputOf('flood', '--short', '--players', 6)).toMatch(/\nPassed\n$/);
}, 240_000);

test('clients and worlds that come and go leave no heap, socket, timer or disk behind', async () => {
  const plan = ['--clients', 24, '--warmup', 4, '--seconds', 8, '--stay', 0.4, '--seed', 1];
  expect(await outputOf('soak', ...plan)).toMatch(/\nPassed\n$/);
}, 240_000);
