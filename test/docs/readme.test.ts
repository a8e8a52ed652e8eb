import { spawn } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { startWorld } from '../../src/testing/index.js';
import { blocksOf, fileOf } from '../support/manual.js';
import { scratchFolder, serverHere } from '../support/process/servers.js';
import { until } from '../support/until.js';

const [game, client] = [fileOf('README.md', 'coins/game.ts'), fileOf('README.md', 'coins/client.ts')];
const command = blocksOf('README.md', 'sh').find((block) => block.startsWith('npx esbuild'));

test.for(['coins', "'coins'"])("the README's game and client run as written, with play(%s)", async (named) => {
  const cwd = scratchFolder();
  for (const folder of ['coins', 'node_modules']) mkdirSync(join(cwd, folder));
  symlinkSync(packagePath('.'), join(cwd, 'node_modules/tickwell'));
  symlinkSync(packagePath('node_modules/.bin'), join(cwd, 'node_modules/.bin'));
  writeFileSync(join(cwd, 'coins/game.ts'), game);
  const { url } = await serverHere({ games: [join(cwd, 'coins')], demo: false });
  const source = client.replace('http://127.0.0.1:8080', url).replace('play(coins)', `play(${named})`);
  writeFileSync(join(cwd, 'coins/client.ts'), source);

  const child = spawn(command, { cwd, shell: true, detached: true, env: { ...process.env, FORCE_COLOR: '0' } });
  onTestFinished(() => void (child.exitCode === null && process.kill(-child.pid)));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await until(() => output.includes('heading') || child.exitCode !== null);
  expect(output).toMatch(/heading: 1\.000/);
});

async function startCoins() {
  const file = join(scratchFolder(), 'game.ts');
  writeFileSync(file, game.replace("'tickwell'", JSON.stringify(packagePath('src/game/index.ts'))));
  return startWorld((await import(file)).default);
}

test("a runner of the README's game waits for a player who is away", async () => {
  const run = await startCoins();
  run.join().away();
  run.advance(20_000);
  expect(run.state.runners).toMatchObject([{ x: 2000, y: 2000 }]);
});

test.for([0, 2, -2.5])("a runner of the README's game stays on the map, with a heading of %d", async (heading) => {
  const run = await startCoins();
  const ann = run.join();
  ann.send('steer', { heading });
  run.advance(20_000);
  const [{ x, y }] = ann.mine.runners;
  expect(Math.max(Math.abs(x - 2000), Math.abs(y - 2000))).toBe(1980);
});
