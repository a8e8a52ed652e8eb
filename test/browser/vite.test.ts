import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { browser, press, shows, tab } from '../support/browser/browser.js';
import { blocksOf, fileOf } from '../support/manual.js';
import { COUNTER, project } from '../support/process/dev-project.js';
import { run } from '../support/process/projects.js';
import { serverHere } from '../support/process/servers.js';
import { until } from '../support/until.js';

const GUIDE = 'docs/getting-started/templates.md';

/** The counter, with the steps of the manual taken. Its seats are not held, but for a refresh. */
const WITH_VITE = {
  ...COUNTER,
  'package.json': blocksOf(GUIDE, 'json')[0].replace('{', '{ "type": "module",'),
  'vite.config.ts': fileOf(GUIDE, 'vite.config.ts'),
  'vite-tickwell.ts': readFileSync(packagePath('template/shared/vite/vite-tickwell.ts'), 'utf8'),
  'page/index.html': COUNTER['page/index.html'].replace('main.js', 'main.ts'),
  'page/public/cover.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
};

function installInto(folder: string) {
  mkdirSync(join(folder, 'node_modules/tickwell'), { recursive: true });
  symlinkSync(packagePath('node_modules/vite'), join(folder, 'node_modules/vite'));
  // A linked package would count as the author's own source.
  for (const name of ['package.json', ...['base', 'game', 'wire', 'link', 'client'].map((each) => `dist/${each}`)])
    cpSync(packagePath(name), join(folder, 'node_modules/tickwell', name), { recursive: true });
}

const errorIn = (page: Page, text: string) => shows(page, '[role=alertdialog]', text);
const noErrorIn = (page: Page) => page.getByRole('alertdialog').waitFor({ state: 'detached' });

test("a page of Vite's keeps its seat through reloads and each kind of mistake, and then builds", async (context) => {
  const { profile, open, faults } = await browser(context);
  const { start, edit, save, pathOf } = project({
    ...WITH_VITE,
    'page/main.ts': `${COUNTER['page/main.ts']}import './scene.js';\nimport.meta.hot?.accept('./scene.js', () => {});`,
    'page/scene.ts': 'export {};',
  });
  installInto(pathOf('.'));
  const dev = await start();
  const author = await profile();
  const page = await tab(author, `${dev.url}/games/counter`);
  const isSeated = async (title: string) => {
    await shows(page, 'h1', title);
    await shows(page, 'p', 'World 1, player 1, count 1');
    await noErrorIn(page);
  };
  await shows(page, 'p', 'count 0');
  await press(page, 'Add');
  await isSeated('First');
  const lobby = await tab(author, dev.url);
  await lobby.waitForFunction("document.querySelector('img[src*=counter]')?.naturalWidth");
  await lobby.close();

  edit('page/index.html', 'First', 'Second');
  await isSeated('Second');

  edit('page/main.ts', 'const seat =', 'const const seat =');
  await shows(page, 'vite-error-overlay', 'page/main.ts');
  await dev.prints('Error: Vite: ');
  await fetch(`${dev.url}/games/counter/main.ts`);
  expect(await page.getByRole('alertdialog').count()).toBe(0);
  edit('page/main.ts', 'const const seat =', 'type Gone = 1;\n\nmissing();\nconst seat =');
  await errorIn(page, 'missing is not defined');
  await errorIn(page, 'page/main.ts:5:1');
  expect(dev.log().match(/^Error: Vite: /gm)).toHaveLength(1);
  edit('page/main.ts', 'missing();', '');
  await isSeated('Second');
  expect(faults.splice(0).filter((fault) => !fault.includes('missing is not defined'))).toEqual([]);

  // Vite catches what a swapped module throws, and does not even log it if it has the word "fetch".
  for (const [code, message, place] of [
    ['fetchAll();', 'fetchAll is not defined', '2:1'],
    ["import { nope } from '../game.js'; nope();", "does not provide an export named 'nope'", '2:10'],
    ["throw new Error('Bad state\\n\\tin App');", 'Bad state', '2:7'],
  ]) {
    save('page/scene.ts', `export type Gone = 1;\n${code}`);
    await errorIn(page, message);
    await dev.prints(`${message}\n  at page/scene.ts:${place}\n`);
    await Promise.all([page.waitForEvent('load'), save('page/scene.ts', 'export {};')]);
    await isSeated('Second');
  }
  // An import that fails has no stack.
  expect(faults.splice(0).filter((fault) => !/fetchAll|^$|Bad state/.test(fault))).toEqual([]);

  // Both the rules and the page import this file.
  const printed = dev.log().length;
  edit('game.ts', 'export const', 'export const const');
  await errorIn(page, 'game.ts:2:14');
  await page.locator('vite-error-overlay').waitFor({ state: 'attached' });
  expect(await page.locator('vite-error-overlay .window').isVisible()).toBe(false);
  edit('game.ts', 'export const const', 'export const');
  await dev.prints('No errors');
  await isSeated('Second');
  expect(
    dev
      .log()
      .slice(printed)
      .match(/^Error: /gm),
  ).toHaveLength(1);

  edit('page/index.html', 'main.ts', 'mian.ts');
  await errorIn(page, 'cannot load the script');
  edit('page/index.html', 'mian.ts', 'main.ts');
  await isSeated('Second');

  edit('lib/amount.ts', 'return 1', 'return return 1');
  await errorIn(page, 'lib/amount.ts:2:10');
  edit('lib/amount.ts', 'return return 1', 'return 1');
  await noErrorIn(page);

  const retitle = "{ name: 'title', transformIndexHtml: (html) => html.replace('Second', 'Third') }";
  edit('vite.config.ts', 'tickwell()', `tickwell(), ${retitle}`);
  await isSeated('Third');
  await page.close();
  expect((await dev.stop('SIGINT')).code).toBe(0);

  const build = () => run(pathOf('.'), 'node node_modules/vite/bin/vite.js build');
  edit('package.json', '"dist"', '"build"');
  await build();
  // A checkout gives a file a new time, and perhaps other ends of lines.
  save('game.ts', COUNTER['game.ts'].replaceAll('\n', '\r\n'));
  edit('lib/amount.ts', 'return 1', 'return 2');
  const server = await serverHere({ games: [pathOf('.')], demo: false });
  await shows(await open(`${server.url}/games/counter/`), 'p', 'World 1, player 1, count 0');
  expect(server.log()).not.toContain('was built before');
  edit('game.ts', 'Counter', 'Tally');
  await server.reload();
  expect(server.log()).toContain(`${pathOf('build')} was built before game.ts changed. Run "npx vite build"`);

  edit('vite.config.ts', 'emptyOutDir', "outDir: '../dist', emptyOutDir");
  await expect(build()).rejects.toThrow('set tickwell.vite.outDir in package.json');
});

test('what keeps Vite from starting is said in a line, and the page is served once it is mended', async () => {
  const { start, edit, save, pathOf } = project({ ...WITH_VITE, 'vite.config.ts': 'throw new Error("Typo");' });
  const dev = await start();
  await dev.prints(
    `The page needs Vite, which is not installed. Run "npm install --save-dev vite" in ${pathOf('.')}\n`,
  );
  installInto(pathOf('.'));
  save('package-lock.json', '{}');
  await dev.prints('Vite cannot serve the page of counter: Typo\n');
  save('vite.config.ts', "export default { root: 'pages' };");
  await dev.prints(`${pathOf('pages')} has no index.html. Add one, or set "root"`);
  edit('vite.config.ts', 'pages', 'page');
  await dev.prints(`Vite builds into ${pathOf('page/dist')}, but tickwell serve will look in ${pathOf('dist')}`);
  const serves = (game: string) => until(async () => (await fetch(`${dev.url}/games/${game}/@vite/client`)).ok);
  await serves('counter');
  expect((await fetch(`${dev.url}/games/counter/nothing.html`)).status).toBe(404);

  edit('game.ts', "id: 'counter'", "id: 'tally'");
  await serves('tally');
});

test('a path that Vite cannot serve is named as the cause', async () => {
  const files = Object.entries(WITH_VITE).map(([name, text]) => [`C# dir/game/${name}`, text]);
  const dev = await project(Object.fromEntries(files)).start('C# dir/game');
  await dev.prints('C# dir/game, since the path has a "#". Use a folder without one\n');
  expect(dev.log()).not.toContain('Play counter');
});

const CONTENT = /secret|SQLite format/;

test.for([
  { root: 'page', alsoHidden: ['rules.ts', 'notes.txt'] },
  { root: '.', alsoHidden: [] },
])('with the root $root, Vite serves neither the data folder nor secrets', async ({ root, alsoHidden }) => {
  const secrets = { '.env': 'KEY="secret"', 'tickwell.toml': '# secret', 'notes.txt': 'secret' };
  const { start, pathOf } = project({
    ...WITH_VITE,
    ...secrets,
    'rules.ts': `${COUNTER['rules.ts']}export const word = 'secret';`,
    'vite.config.ts': `export default { root: '${root}', server: { fs: { deny: ['*.bak'] } } };`,
    [`${root}/index.html`]: '<h1>Open</h1>',
    [`${root}/open.txt`]: 'open',
  });
  installInto(pathOf('.'));
  const dev = await start('--data', 'my [data]');
  const get = (path: string) => fetch(`${dev.url}/games/counter/${encodeURI(path)}`);
  expect(await (await get(`@fs${pathOf(`${root}/open.txt`)}`)).text()).toBe('open');

  for (const name of ['my [data]/control.json', 'my [data]/tickwell.db', '.env', 'tickwell.toml', ...alsoHidden]) {
    expect(readFileSync(pathOf(name), 'latin1')).toMatch(CONTENT);
    for (const path of [name, `@fs${pathOf(name)}`])
      for (const query of ['?import', '?import&raw', ''])
        expect(await (await get(path + query)).text(), path + query).not.toMatch(CONTENT);
  }
});
