// Installs and builds, each only if something has changed. It runs before anything is installed, so it needs only Node.
// npm calls it with --prepare when it packs Tickwell, installs it from git, or has installed in the checkout.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runStep } from './run-step.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const read = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

function isInstalled() {
  const wanted = Object.entries(JSON.parse(read('package-lock.json')).packages).filter(([path]) => path);
  const installed = JSON.parse(read('node_modules/.package-lock.json') || '{}').packages ?? {};
  return wanted.every(
    ([path, { version, optional }]) => (installed[path]?.version ?? (optional && version)) === version,
  );
}

function sourceHash() {
  const sources = readdirSync('src', { recursive: true }).filter(
    (name) => name.endsWith('.ts') && !name.endsWith('.test.ts'),
  );
  const hash = createHash('sha256');
  for (const path of [
    'package-lock.json',
    'tsconfig.json',
    'tsconfig.build.json',
    'scripts/bundle-entry-points.js',
    ...sources.sort().map((name) => join('src', name)),
  ]) {
    hash.update(`${path}\0${read(path)}\0`);
  }
  return hash.digest('hex');
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Tickwell needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

// An installed copy is built already. `tickwell new` packs it again.
if (!existsSync('src')) process.exit(0);

if (process.argv.includes('--prepare') ? !existsSync('node_modules/typescript') : !isInstalled())
  runStep('Installing', 'npm ci --include=dev --no-audit --no-fund');
// The Node in use may not be the one that installed.
await import('./install-sqlite.js');

const hash = sourceHash();
if (read('dist/.built') !== hash) {
  rmSync('dist', { recursive: true, force: true });
  runStep('Building', 'node node_modules/typescript/bin/tsc -p tsconfig.build.json');
  runStep('Bundling', 'node scripts/bundle-entry-points.js');
  chmodSync('dist/cli/main.js', 0o755);
  writeFileSync('dist/.built', hash);
}
