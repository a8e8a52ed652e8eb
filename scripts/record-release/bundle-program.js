import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { loadModule } from './load-module.js';

const REQUIRE = "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);";

/** The files behind a checkout's entry points, by the name that a program imports and then by condition. */
export function entryPointsOf(checkout) {
  const { exports } = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  return Object.fromEntries(Object.entries(exports).map(([path, files]) => [`tickwell${path.slice(1)}`, files]));
}

/**
 * Builds some of a program's files into one module for Node, which exports all that they do. With `standalone`, it
 * holds its own copy of the checkout's Tickwell, and otherwise it imports that.
 */
export async function bundleProgram({ program, files, checkout, outfile, standalone = false }) {
  const entryPoints = entryPointsOf(checkout);
  const resolve = ({ path: name }) => {
    const path = join(checkout, entryPoints[name].node ?? entryPoints[name].default);
    return standalone ? { path } : { path: pathToFileURL(path).href, external: true };
  };
  await build({
    stdin: { contents: files.map((file) => `export * from './${file}';`).join(''), resolveDir: program },
    outfile,
    bundle: true,
    minify: standalone,
    format: 'esm',
    platform: 'node',
    banner: { js: REQUIRE },
    external: ['bufferutil', 'utf-8-validate'],
    plugins: [{ name: 'tickwell', setup: (bundler) => bundler.onResolve({ filter: /^tickwell(\/|$)/ }, resolve) }],
  });
  return loadModule(outfile);
}
