import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { bundlePage } from '../../src/server/bundling/bundler.js';
import { scratchFolder } from '../support/process/servers.js';
import { builtInsUsed, sourcesOf, type Use } from './built-ins-used.js';
import { lacking } from './compatibility-data.js';
import { markupUsed, stylesUsed } from './styles-used.js';
import { needHermes } from './tools.js';

const SDK = ['client', 'game', 'react'];
const foldersIn = (folder: string) => readdirSync(packagePath(folder)).map((name) => packagePath(`${folder}/${name}`));
const PAGES = [...foldersIn('web'), ...foldersIn('games').map((game) => join(game, 'page'))].filter((folder) =>
  existsSync(join(folder, 'index.html')),
);

/** What a page loses nothing much without. Anything else that is newer than an iPhone 8 goes within `@supports`. */
const HARMLESS = [
  // A phone has no mouse.
  /^css\.properties\.cursor|contextmenu_event$/,
  // These are there for other browsers, or have a prefix in Safari.
  /\.-(moz|webkit)-|^css\.properties\.user-select/,
  // Before Chrome 103, screen readers miss some live regions.
  /^api\.Element\.role$/,
  // Finishing touches.
  /^css\.properties\.(text-wrap|overscroll-behavior|text-decoration\.wavy)|^html\.elements\.details\.name$/,
  // Without these, the admin page keeps its wide tables.
  /^css\.(at-rules\.container|properties\.container-type)/,
];
const matters = (feature: string) => !HARMLESS.some((pattern) => pattern.test(feature));

const FIXTURE = 'test/platforms/programs/too-new.ts';
let sdk: string[];
let uses: Use[];

beforeAll(async () => {
  sdk = await sourcesOf(SDK.map((name) => `src/${name}/index.ts`));
  const scripts = PAGES.flatMap((page) => ['main.ts', 'replay.ts'].map((name) => join(page, name))).filter(existsSync);
  uses = builtInsUsed([...new Set([...sdk, ...(await sourcesOf(scripts)), FIXTURE])]);
});

const tooNew = () => uses.filter(({ feature }) => lacking(feature).length && matters(feature));

test('the SDK and the built-in pages use no built-in that Safari 15.6 or Chrome 100 lacks', () => {
  const faults = tooNew().filter(({ file }) => file !== FIXTURE);
  expect(faults.map(({ file, line, feature }) => `${file}:${line} ${feature}`)).toEqual([]);
});

test('the check finds a newer built-in, however it is reached', () => {
  const found = tooNew().filter(({ file }) => file === FIXTURE);
  expect([...new Set(found.map(({ feature }) => feature.replace(/^(api|javascript\.\w+)\./, '')))]).toEqual([
    'URL.canParse_static',
    'Array.toSorted',
    'TypedArray.toReversed',
    'Promise.withResolvers',
    'Iterator.map',
    'Set.union',
    'Window.requestIdleCallback',
    'CompressionStream',
    'CanvasRenderingContext2D.roundRect',
    'HTMLElement.popover',
    'lookbehind_assertion',
    'RegExp.unicodeSets',
  ]);
});

test("the SDK needs no more of the web's globals than docs/reference/platforms.md accounts for", () => {
  const globals = uses.filter(({ file, feature, isGlobal }) => isGlobal && sdk.includes(file) && /^api/.test(feature));
  // Before adding one, see whether React Native, a worker, Bun and Deno have it.
  const everywhere = 'TextEncoder WebSocket clearTimeout console performance queueMicrotask setTimeout';
  const polyfilled = 'TextDecoder URL URLSearchParams structuredClone';
  const optional = 'RTCPeerConnection addEventListener document location navigator removeEventListener';
  const known = [everywhere, polyfilled, optional].join(' ').split(' ');
  expect(globals.filter(({ feature }) => !known.includes(feature.split('.').at(-1) as string))).toEqual([]);
});

test('Hermes has every built-in of the language that the SDK uses, but for the optional Intl.Segmenter', (context) => {
  const prefix = 'javascript.builtins.';
  const used = uses.filter(({ file, feature }) => sdk.includes(file) && feature.startsWith(prefix));
  const paths = used.map(({ feature }) => feature.slice(prefix.length).replace('TypedArray', 'Uint8Array').split('.'));
  const script = `${readFileSync(packagePath('test/platforms/phone/native.js'))}
    for (const [owner, member] of ${JSON.stringify(paths.filter(([owner]) => owner !== 'Iterator'))}) {
      const found = globalThis[owner];
      const example = { Array: [], RegExp: /a/ }[owner] || (found && found.prototype) || {};
      if (found === undefined || (member && !(member in found || member in example))) print(owner, member);
    }`;
  const missing = execFileSync(needHermes(context), ['-w', '-'], { input: script, encoding: 'utf8' });
  expect([...new Set(missing.trim().split('\n'))]).toEqual(['Intl Segmenter', 'Intl Segments']);
});

test.for(SDK)("dist/%s has no syntax that a user's bundler would have to lower", async (name) => {
  const entryPoints = [packagePath(`dist/${name}/index.js`)];
  const [floor, newest] = await Promise.all(
    [['safari15.6', 'ios15.6', 'chrome100'], ['esnext']].map((target) =>
      build({ entryPoints, target, bundle: true, packages: 'external', format: 'esm', write: false }),
    ),
  );
  expect(floor.outputFiles[0].text).toBe(newest.outputFiles[0].text);
});

async function builtPage(folder: string) {
  const files = [...((await bundlePage(folder)) ?? [])];
  return Object.fromEntries(files.map(([name, bytes]) => [name, new TextDecoder().decode(bytes)]));
}

test('the markup and styles of the built-in pages need nothing that an iPhone 8 lacks', async () => {
  const faults = new Set<string>();
  for (const folder of PAGES) {
    const page = await builtPage(folder);
    const sheets = [...page['index.html'].matchAll(/([\w-]+\.css)"/g)].map(([, name]) => page[name]);
    expect(sheets).not.toEqual([]);
    for (const feature of [...markupUsed(page['index.html']), ...sheets.flatMap(stylesUsed)])
      if (lacking(feature).includes('safari_ios') && matters(feature)) faults.add(`${folder} ${feature}`);
  }
  expect([...faults]).toEqual([]);
});

test("the server lowers the syntax of a game's own page", async () => {
  const folder = scratchFolder();
  const css = 'main { p { width: 1cqw } @media (width < 9px) { color: red } }';
  writeFileSync(join(folder, 'index.html'), '');
  writeFileSync(join(folder, 'style.css'), css);
  writeFileSync(join(folder, 'main.ts'), "import './style.css'; class A { static { console.log(A); } }");
  const page = await builtPage(folder);
  expect(page['main.js']).not.toMatch(/static\s*\{/);
  expect(page['main.css']).toContain('main p{');
  expect(stylesUsed(page['main.css']).filter((feature) => lacking(feature).length)).toEqual([
    'css.types.length.container_query_length_units',
  ]);
});
