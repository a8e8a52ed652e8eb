import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, dirname, isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, BuildOptions, Metafile, Plugin } from 'esbuild';
import { packagePath } from '../../base/package-paths.js';
import type { Page } from '../../gateway/http/pages.js';
import { GameError } from '../../supervisor/game-error.js';
import { originFor, originLine, type PackageUse } from '../../supervisor/packages/origin.js';
import type { GameCode } from '../../supervisor/reload.js';
import { type Build, cachedBuild } from './build-cache.js';
import type { ImportGraph } from './build-fingerprint.js';
import { CacheFolder, userCachePath } from './cache-folder.js';
import { DiskImports, RUNTIME } from './disk/disk-imports.js';
import { PLACED_NAMES } from './disk/placed-source.js';
import { type Assets, PageAssets } from './page-assets.js';
import { loadsReact } from './page-jsx.js';
import { LOADERS, nameWithin, type SourcePlugin } from './source-files.js';

const ENTRY_POINTS: Record<string, string> = {
  tickwell: 'dist/game/index.js',
  'tickwell/client': 'dist/client/index.js',
  'tickwell/react': 'dist/react/index.js',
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
  setup(bundler) {
    bundler.onResolve({ filter: /^tickwell(\/(client|react))?$/ }, ({ path }) => ({
      path: packagePath(ENTRY_POINTS[path]),
    }));
    // The package ships web/ and dist/, but no src/.
    bundler.onResolve({ filter: /^(\.\.\/)+src\// }, ({ path, importer }) =>
      importer.startsWith(packagePath('web/')) ? { path: packagePath(path.replace(/^.*?src/, 'dist')) } : undefined,
    );
    // Hooks work only with the React that renders them, which is the page's and may not be Tickwell's.
    bundler.onResolve({ filter: /^react$/ }, ({ path, importer, kind }) =>
      importer.startsWith(packagePath('dist/react'))
        ? bundler.resolve(path, { kind, resolveDir: bundler.initialOptions.absWorkingDir })
        : undefined,
    );
  },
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

const PLUGINS = packagePath('dist/server/bundling');

/** All that decides a build apart from its options and sources: esbuild, our plugins, and where `tickwell` leads. */
const TOOLS = [
  createRequire(import.meta.url)('esbuild/package.json').version,
  readdirSync(PLUGINS, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.js'))
    .reduce((hash, name) => hash.update(readFileSync(join(PLUGINS, name))), createHash('sha256'))
    .digest('hex'),
  packagePath('.'),
];

interface BuiltFile {
  readonly path: string;
  readonly contents: Uint8Array;
}

interface BuiltRules {
  readonly files: readonly BuiltFile[];
  /** Undefined for code that needs nothing on disk. */
  readonly packages: readonly PackageUse[] | undefined;
}

interface BuiltScript {
  readonly files: readonly BuiltFile[];
  readonly assets: Assets;
}

function graphOf({ inputs }: Metafile, { sources }: SourcePlugin): ImportGraph {
  const graph: Record<string, string[]> = {};
  for (const [file, { imports }] of Object.entries(inputs).filter(([file]) => isAbsolute(file)))
    graph[file] = imports
      .map(({ original, path }) => original ?? path)
      .filter((name) => !Object.hasOwn(ENTRY_POINTS, name));
  for (const [file, ...names] of sources) graph[file] = [...(graph[file] ?? []), ...names];
  return graph;
}

function mendOf(error: string): string {
  const [, name] = /^Could not resolve "((?:@[\w.-]+\/)?\w[\w.-]*)["/]/.exec(error) ?? [];
  return name ? `. Run npm install ${name}, or mend the import` : '';
}

let building = 0;

async function runEsbuild(
  file: string,
  options: BuildOptions,
  plugin: SourcePlugin,
  note?: NoteSource,
): Promise<Build<BuiltFile[]>> {
  const { build, stop } = await import('esbuild');
  building++;
  try {
    const common = { bundle: true, format: 'esm', logLevel: 'silent', charset: 'utf8' } as const;
    const { outputFiles, metafile } = await build({
      ...common,
      ...options,
      write: false,
      metafile: true,
      absPaths: ['metafile'],
      loader: LOADERS,
      plugins: [thisTickwell, ...(note ? [noting(note)] : []), onlyUtf8, { name: plugin.name, setup: plugin.setup }],
      entryPoints: [file],
      absWorkingDir: dirname(file),
    });
    return { result: outputFiles.map(({ path, contents }) => ({ path, contents })), graph: graphOf(metafile, plugin) };
  } catch (error) {
    const [first] = (error as BuildFailure).errors ?? [];
    if (!first) throw error;
    const { location, text } = first;
    throw new GameError(
      `${location ? `${resolve(dirname(file), location.file)}:${location.line}:${location.column + 1}` : file}: ${text}${mendOf(text)}`,
    );
  } finally {
    // A signal to the process group would kill esbuild's idle process, and every later build would fail.
    if (--building === 0) await stop();
  }
}

/** A draft is never taken from the cache, since `note` must hear of its sources. */
async function bundle<Result>(
  file: string,
  options: BuildOptions,
  build: () => Promise<Build<Result>>,
  note?: NoteSource,
): Promise<Result> {
  const cache = note ? undefined : userCachePath();
  return cache ? cachedBuild(new CacheFolder(cache), file, [TOOLS, options], build) : (await build()).result;
}

async function buildRules(
  file: string,
  options: BuildOptions,
  plugin: DiskImports,
  note?: NoteSource,
): Promise<Build<BuiltRules>> {
  const { result: files, graph } = await runEsbuild(file, options, plugin, note);
  const again = plugin.again();
  if (again) return buildRules(file, options, again, note);
  return { result: { files, packages: plugin.isUsed ? plugin.packages : undefined }, graph };
}

/**
 * Builds a game's rules, and all that they import and that can be bundled, into one module. The contents of the
 * packages that stay on disk reach its hash. Comments and paths do not, except in a draft: a host keeps the source map
 * that it first loaded, and would name lines that have since moved.
 */
export async function bundleRules(file: string, note?: NoteSource): Promise<GameCode> {
  const options: BuildOptions = {
    platform: 'node',
    target: 'node20',
    outfile: 'bundle.mjs',
    minifyWhitespace: true,
    legalComments: 'none',
    banner: { js: REQUIRE },
    define: PLACED_NAMES,
    inject: [RUNTIME],
    sourcemap: 'external',
    sourcesContent: false,
    sourceRoot: `${pathToFileURL(dirname(file)).href}/`,
  };
  const home = await realpath(file).catch(() => file);
  const build = (): Promise<Build<BuiltRules>> => buildRules(file, options, new DiskImports(dirname(home), note), note);
  const { files, packages } = await bundle(file, options, build, note);
  const origin = packages && (await originFor(home, packages));
  const [code, map] = ['.mjs', '.map'].map((ending) => files.find(({ path }) => path.endsWith(ending)) as BuiltFile);
  const hash = createHash('sha256')
    .update(code.contents)
    .update(note ? map.contents : '')
    .update(origin?.packages.map(({ fingerprint }) => fingerprint).join() ?? '')
    .digest('hex')
    .slice(0, 24);
  const sourceMap = `//# sourceMappingURL=data:application/json;base64,${Buffer.from(map.contents).toString('base64')}\n`;
  return {
    file,
    home,
    hash,
    code: new TextDecoder().decode(code.contents) + (origin ? originLine(origin) : '') + sourceMap,
  };
}

export const holdsPage = (folder: string): boolean => existsSync(join(folder, 'index.html'));

/** The files of a page that are served as they are. */
function plainFilesIn(folder: string, note?: NoteSource): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const name = nameWithin(folder, join(entry.parentPath, entry.name));
    if (/(^|\/)\.|~$/.test(name)) return [];
    note?.(join(folder, name));
    return entry.isFile() && !/\.tsx?$/.test(name) ? name : [];
  });
}

function scriptsIn(folder: string): string[] {
  return SCRIPTS.flatMap((name) => SCRIPT_ENDINGS.map((end) => join(folder, name + end)).find(existsSync) ?? []);
}

/** The files that a page will have once it is built, but for the styles and assets that its scripts import. */
export function namesInPage(folder: string): Set<string> {
  return new Set([...plainFilesIn(folder), ...scriptsIn(folder).map((script) => `${parse(script).name}.js`)]);
}

function bundleScript(script: string, options: BuildOptions, note?: NoteSource): Promise<BuiltScript> {
  const build = async (): Promise<Build<BuiltScript>> => {
    const plugin = new PageAssets(realpathSync(dirname(script)));
    const { result: files, graph } = await runEsbuild(script, options, plugin, note);
    return { result: { files, assets: plugin.assets }, graph };
  };
  return bundle(script, options, build, note);
}

/**
 * Reads a page's folder. Its `main.ts` becomes `main.js`, and `main.css` if it imports styles, and likewise its
 * `replay.ts`. Sources are not served, and the other files that they name are.
 */
export async function bundlePage(
  folder: string,
  note?: NoteSource,
  format: 'esm' | 'iife' = 'esm',
): Promise<Page | undefined> {
  note?.(folder);
  if (!holdsPage(folder)) return undefined;
  const page = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const name of plainFilesIn(folder, note)) page.set(name, new Uint8Array(await readFile(join(folder, name))));
  const scripts = scriptsIn(folder);
  const options: BuildOptions = {
    format,
    platform: 'browser',
    // The oldest browsers of docs/reference/platforms.md.
    target: ['safari15.6', 'ios15.6', 'chrome100'],
    ...(loadsReact(new TextDecoder().decode(page.get('index.html'))) && { jsx: 'transform' }),
    outdir: BUILT,
    minify: !note,
    sourcemap: !!note,
  };
  for (const { files, assets } of await Promise.all(scripts.map((script) => bundleScript(script, options, note)))) {
    for (const { path, contents } of files) page.set(relative(join(folder, BUILT), path), new Uint8Array(contents));
    for (const [name, path] of assets) {
      note?.(path);
      if (!page.has(name)) page.set(name, new Uint8Array(await readFile(path)));
    }
  }
  return page;
}
