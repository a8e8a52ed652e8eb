import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { fixed } from '../harness/report.js';
import { ROOT } from '../harness/runtime.js';

/** Built as the server builds a game's page. A page that imports its game's definition also takes in `tickwell`. */
async function sizeOf(...folders) {
  const contents = folders.map((folder) => `export * from './${folder}/index.js';`).join('\n');
  const stdin = { contents, resolveDir: join(ROOT, 'dist') };
  const settings = { bundle: true, minify: true, write: false, format: 'esm', platform: 'browser', target: 'es2022' };
  const [{ contents: code }] = (await build({ stdin, ...settings })).outputFiles;
  return { bytes: code.length, gzippedBytes: gzipSync(code, { level: 9 }).length };
}

export async function bundleSize() {
  const figures = { sdk: await sizeOf('client'), withGameApi: await sizeOf('client', 'game') };
  const describe = ({ bytes, gzippedBytes }) =>
    `${fixed(gzippedBytes / 1000, 1)} KB gzipped, ${fixed(bytes / 1000, 1)} KB minified`;
  console.log(`All of tickwell/client: ${describe(figures.sdk)}`);
  console.log(`With all of tickwell, for defineGame: ${describe(figures.withGameApi)}`);
  return figures;
}
