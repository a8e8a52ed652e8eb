// Runs after tsc, and replaces the store thread's entry point with a bundle. Each server starts such a thread, and
// loading its 300 modules one by one, most of them Kysely's, costs more than all else that the thread does at a start.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = new URL('..', import.meta.url);
const licence = readFileSync(new URL('node_modules/kysely/LICENSE', root), 'utf8');

await build({
  absWorkingDir: fileURLToPath(root),
  entryPoints: ['dist/store/worker.js'],
  outdir: 'dist/store',
  chunkNames: 'worker-[hash]',
  allowOverwrite: true,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
  alias: { kysely: './node_modules/kysely/dist/esm/index.js' },
  banner: { js: `/*! The store's bundle includes Kysely.\n\n${licence}*/` },
});
