// Runs after tsc, and replaces the entry point of each process and thread with a bundle. Loading hundreds of modules
// one by one costs more than all else that they do at a start. What other programs import stays as tsc wrote it.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = new URL('..', import.meta.url);
const licence = readFileSync(new URL('node_modules/kysely/LICENSE', root), 'utf8');

/** Its chunks lie beside it, so that paths from `import.meta.url` to the package's root still hold. */
function bundle(folder, name, options) {
  return build({
    absWorkingDir: fileURLToPath(root),
    entryPoints: [`dist/${folder}/${name}.js`],
    outdir: `dist/${folder}`,
    chunkNames: `${name}-[hash]`,
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    ...options,
  });
}

await Promise.all([
  bundle('cli', 'main'),
  bundle('host', 'main'),
  bundle('server', 'socket-worker'),
  bundle('store', 'worker', {
    alias: { kysely: './node_modules/kysely/dist/esm/index.js' },
    banner: { js: `/*! The store's bundle includes Kysely.\n\n${licence}*/` },
  }),
]);
