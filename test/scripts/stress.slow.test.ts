import { spawn } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';

/** Each script judges its own run. It prints its verdict last, when it has stopped its server. */
function outputOf(script: string, ...args: (string | number)[]) {
  const child = spawn(process.execPath, [packagePath(`bench/stress/${script}.js`), ...args.map(String)]);
  let output = '';
  const hasVerdict = () => /^(Passed|FAILED: .*)\n/m.test(output);
  onTestFinished(() => void child.kill(hasVerdict() ? 'SIGKILL' : 'SIGTERM'));
  return new Promise<string>((resolve) => {
    const take = (text: Buffer) => {
      output += text;
      if (hasVerdict()) resolve(output);
    };
    child.stdout.on('data', take);
    child.stderr.on('data', take);
    child.on('close', () => resolve(output));
  });
}

test('players miss no tick while others flood, never read or send a byte a second, and those are stopped', async () => {
  expect(await outputOf('flood', '--short', '--players', 6)).toMatch(/^Passed$/m);
}, 240_000);

test('clients and worlds that come and go leave no heap, socket, timer or disk behind', async () => {
  const plan = ['--clients', 24, '--warmup', 4, '--seconds', 8, '--stay', 0.4, '--seed', 1, '--no-channels'];
  expect(await outputOf('soak', ...plan)).toMatch(/^Passed$/m);
}, 240_000);
