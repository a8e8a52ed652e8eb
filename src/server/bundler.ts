import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildFailure, type BuildOptions, build, type OutputFile, type Plugin, stop } from 'esbuild';
import type { Page } from '../gateway/http.js';
import { type GameCode, GameError } from '../supervisor/reload.js';
import { packagePath } from './package.js';

const ENTRY_POINTS: Record<string, string> = {
  tickwell: 'dist/game/index.js',
  'tickwell/client': 'dist/client/index.js',
};
/** The folder in a page's own that its scripts count as built into. Their source maps start from there. */
export const BUILT = 'built';
const SCRIPTS = ['main', 'replay'];
const SCRIPT_ENDINGS = ['.ts', '.tsx', '.js'];
/** Lets a game's CommonJS dependencies reach Node's own modules. */
const REQUIRE =
  "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);";

/** A game is always built against the Tickwell that runs it, wherever its file lies. */
const thisTickwell: Plugin = {
  name: 'tickwell',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^tickwell(\/client)?$/ }, ({ path }) => ({ path: packagePath(ENTRY_POINTS[path]) })),
};

/** esbuild would turn the bytes of another encoding into other text without a word. */
const onlyUtf8: Plugin = {
  name: 'utf8',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.([cm]?[jt]sx?|json)$/i, namespace: 'file' }, async ({ path }) =>
      path.includes(`${sep}node_modules${sep}`) || isUtf8(await readFile(path))
        ? undefined
        : { errors: [{ text: `${basename(path)} is not UTF-8. Save it in that encoding` }] },
    ),
};

/**
 * Hears of each file and folder that a build depends on, before it is read. With one, a build is a draft: it is made
 * for finding mistakes, and not for being small or keeping its hash.
 */
export type NoteSource = (path: string) => void;

const noting = (note: NoteSource): Plugin => ({
  name: 'sources',
  setup(bundler) {
    // An import that is not there yet appears in one of these.
    bundler.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      for (const folder of [dirname(path), path]) note(resolve(resolveDir, folder));
      return undefined;
    });
    bundler.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => void note(path));
  },
});

let building = 0;

async function bundle(file: string, options: BuildOptions, note?: NoteSource): Promise<OutputFile[]> {
  building++;
  try {
    const common = { bundle: true, write: false, format: 'esm', logLevel: 'silent', charset: 'utf8' } as const;
    const built = await build({
      ...common,
      ...options,
      loader: { '.TS': 'ts', '.JS': 'js' },
      plugins: [thisTickwell, ...(note ? [noting(note)] : []), onlyUtf8],
      entryPoints: [file],
      absWorkingDir: dirname(file),
    });
    return built.outputFiles ?? [];
  } catch (error) {
    const [first] = (error as BuildFailure).errors ?? [];
    if (!first) throw error;
    const { location, text } = first;
    throw new GameError(
      `${location ? `${resolve(dirname(file), location.file)}:${location.line}:${location.column + 1}` : file}: ${text}`,
    );
  } finally {
    // A signal to the process group would kill esbuild's idle process, and every later build would fail.
    if (--building === 0) await stop();
  }
}

/**
 * Builds a game's rules and all that they import into one module. Comments and paths do not reach its hash, except in
 * a draft: a host keeps the source map that it first loaded, and would name lines that have since moved.
 */
export async function bundleRules(file: string, note?: NoteSource): Promise<GameCode> {
  const options: BuildOptions = {
    platform: 'node',
    target: 'node20',
    outfile: 'bundle.mjs',
    minifyWhitespace: true,
    legalComments: 'none',
    banner: { js: REQUIRE },
    define: {
      'import.meta.url': JSON.stringify(pathToFileURL(file).href),
      'import.meta.dirname': JSON.stringify(dirname(file)),
    },
    sourcemap: 'external',
    sourcesContent: false,
    sourceRoot: `${pathToFileURL(dirname(file)).href}/`,
  };
  const outputs = await bundle(file, options, note);
  const [code, map] = ['.mjs', '.map'].map((ending) => outputs.find(({ path }) => path.endsWith(ending)) as OutputFile);
  const hash = createHash('sha256')
    .update(code.contents)
    .update(note ? map.contents : '')
    .digest('hex')
    .slice(0, 24);
  return {
    file,
    hash,
    code: `${code.text}//# sourceMappingURL=data:application/json;base64,${Buffer.from(map.contents).toString('base64')}\n`,
  };
}

/**
 * Reads a page's folder. Its `main.ts` becomes `main.js`, and `main.css` if it imports styles, and likewise its
 * `replay.ts`. Sources are not served.
 */
export async function bundlePage(
  folder: string,
  note?: NoteSource,
  format: 'esm' | 'iife' = 'esm',
): Promise<Page | undefined> {
  note?.(folder);
  if (!existsSync(join(folder, 'index.html'))) return undefined;
  const page = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const name = relative(folder, join(entry.parentPath, entry.name)).split(sep).join('/');
    if (/(^|\/)\.|~$/.test(name)) continue;
    note?.(join(folder, name));
    if (entry.isFile() && !/\.tsx?$/.test(name)) page.set(name, new Uint8Array(await readFile(join(folder, name))));
  }
  const scripts = SCRIPTS.flatMap(
    (name) => SCRIPT_ENDINGS.map((end) => join(folder, name + end)).find(existsSync) ?? [],
  );
  const options: BuildOptions = {
    format,
    platform: 'browser',
    target: 'es2022',
    outdir: BUILT,
    minify: !note,
    sourcemap: !!note,
  };
  for (const { path, contents } of (await Promise.all(scripts.map((script) => bundle(script, options, note)))).flat()) {
    page.set(relative(join(folder, BUILT), path), new Uint8Array(contents));
  }
  return page;
}
