// Records what a release stores and offers, for the tests in test/promises. See docs/reference/compatibility.md.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleProgram } from './bundle-program.js';
import { recordData } from './record-data.js';
import { recordSurface } from './record-surface.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

function outputTo(folder) {
  const path = (name) => join(folder, name);
  return {
    path,
    json: (name, value) => writeFileSync(path(name), `${JSON.stringify(value, null, 1)}\n`),
    archive: (name, from, files) =>
      execFileSync('tar', ['-czf', path(name), '--owner=0', '--group=0', '--numeric-owner', '-C', from, ...files]),
  };
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

const [name, givenCheckout, givenGames] = process.argv.slice(2);
if (!givenGames) fail('Usage: node scripts/record-release/main.js <name> <built checkout> <new folder for the games>');
const [checkout, games] = [realpathSync(givenCheckout), resolve(givenGames)];
const cli = join(checkout, 'dist/cli/main.js');
const folder = here(`../../test/promises/releases/${name}`);
if (!existsSync(cli)) fail(`${checkout} is not built. Run "npm run setup" there`);
if (existsSync(folder)) fail(`${name} is recorded already, and a recording never changes. Give another name`);
if (existsSync(games)) fail(`${games} exists. Name a folder that this script may make and delete`);

const scratch = mkdtempSync(join(tmpdir(), 'tickwell-record-'));
let isWhole = false;
process.on('exit', () => {
  for (const path of [scratch, games, ...(isWhole ? [] : [folder])]) rmSync(path, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

mkdirSync(folder, { recursive: true });
const output = outputTo(folder);
const program = output.path('program');
cpSync(here('program'), program, { recursive: true });
cpSync(join(program, 'games'), games, { recursive: true });
const files = ['stored-data.ts', 'live-play.ts'];
const client = await bundleProgram({ program, files, checkout, outfile: output.path('client.mjs'), standalone: true });
const recording = { checkout, cli, client, program, games, scratch, output };
await recordData(recording);
await recordSurface(recording);
isWhole = true;
console.log(`Recorded ${folder}`);
