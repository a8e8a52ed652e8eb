import { rmSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { browser, press, seated, shows } from '../support/browser/browser.js';
import { COUNTER, project } from '../support/process/dev-project.js';

const errorIn = (page: Page, text: string) => shows(page, '[role=alertdialog]', text);
const noErrorIn = (page: Page) => page.getByRole('alertdialog').waitFor({ state: 'detached' });

test('a saved page refreshes with every seat kept, and saved rules need no refresh', async (context) => {
  const { open } = await browser(context);
  const { start, edit, save } = project();
  const dev = await start();
  const pages = [];
  for (const player of [1, 2]) {
    pages.push(await open(`${dev.url}/games/counter/`));
    await shows(pages.at(-1), 'p', `World 1, player ${player}, count 0`);
  }
  await press(pages[0], 'Add');
  await shows(pages[1], 'p', 'count 1');

  edit('page/index.html', 'First', 'Second');
  for (const [i, page] of pages.entries()) {
    await shows(page, 'h1', 'Second');
    await shows(page, 'p', `World 1, player ${i + 1}, count 1`);
  }
  save('words.ts', "export const word = 'Spieler';");
  edit('page/main.ts', ', player ', ', ` + word + ` ');
  edit('page/main.ts', 'const seat', "import { word } from '../words.js';\nconst seat");
  await shows(pages[0], 'p', 'World 1, Spieler 1, count 1');
  edit('words.ts', 'Spieler', 'joueur');
  await shows(pages[1], 'p', 'World 1, joueur 2, count 1');

  await pages[1].evaluate('window.untouched = true');
  edit('lib/amount.ts', 'return 1', 'return 100');
  await dev.prints('Worlds upgraded: 1');
  await press(pages[1], 'Add');
  await shows(pages[0], 'p', 'World 1, joueur 1, count 101');
  expect(await pages[1].evaluate('window.untouched')).toBe(true);
});

test('each kind of error covers the page, as text, and goes when it is mended', async (context) => {
  const { open } = await browser(context);
  const { start, edit, pathOf } = project({ ...COUNTER, 'lib/amount.ts': 'export const amount = () => ;' });
  const dev = await start();
  const page = await open(`${dev.url}/games/counter/`);
  await errorIn(page, 'lib/amount.ts:1:29');
  edit('lib/amount.ts', '=> ;', '=> 1;');
  await shows(page, 'p', 'World 1, player 1, count 0');

  edit('game.ts', 'inputs:', 'input:');
  await errorIn(page, 'input is not known. Did you mean inputs?');
  expect(await page.locator('.line.wrong').textContent()).toBe('9  input: { add: {} },');
  await press(page, 'Dismiss');
  await noErrorIn(page);
  edit('lib/amount.ts', '=> 1;', '=> 1; // Another edit');
  await errorIn(page, 'input is not known');
  for (const _save of [1, 2]) await dev.prints('input is not known');
  edit('game.ts', 'input:', 'inputs:');
  await noErrorIn(page);

  edit('game.ts', 't.int()', 't.int({ min: 5 })');
  await errorIn(page, 'World 1 (counter) cannot be upgraded');
  await press(page, 'End the worlds and start afresh');
  await shows(page, 'p', 'World 2, player 1, count 5');
  await noErrorIn(page);

  // The generic page opens a dialog of its own when its world ends.
  rmSync(pathOf('page'), { recursive: true });
  expect((await seated(page)).world).toBe(2);
  edit('lib/amount.ts', '=> 1;', "=> { throw new Error('<img src=x>'); };");
  await dev.prints('The page of counter is refreshed');
  await dev.prints('Worlds upgraded: 1');
  await press(page, 'Send add');
  await errorIn(page, 'The game failed: <img src=x>');
  await errorIn(page, 'lib/amount.ts:1:37');
  await shows(page, 'dialog', 'Game over');
  expect(await page.locator('img').count()).toBe(0);
  await press(page, 'Dismiss');
  await noErrorIn(page);
  edit('lib/amount.ts', 'throw', 'return 1; throw');
  await shows(page, '#clock', 'World 3');
  await noErrorIn(page);
});

test("a page's own exception is traced to its source, and its seat waits for the mend", async (context) => {
  const { open, faults } = await browser(context);
  const { start, edit } = project();
  const dev = await start();
  const page = await open(`${dev.url}/games/counter/`);
  await shows(page, 'p', 'World 1, player 1');

  edit('page/main.ts', 'const seat', 'nothing();\nconst seat');
  await errorIn(page, 'ReferenceError: nothing is not defined');
  await errorIn(page, 'page/main.ts:3:1');
  await dev.prints('at page/main.ts:3:1');
  await press(page, 'Dismiss');
  await noErrorIn(page);
  edit('page/main.ts', 'nothing();', '');
  await shows(page, 'p', 'World 1, player 1');
  expect(faults.splice(0)).toEqual([expect.stringContaining('nothing is not defined')]);
});

test('a script that cannot load is named, whether the build or only the browser can tell', async (context) => {
  const { open } = await browser(context);
  const { start, edit } = project();
  const dev = await start();
  const page = await open(`${dev.url}/games/counter/`);
  await shows(page, 'p', 'World 1, player 1');

  edit('page/index.html', 'src="main.js">', 'src="main.ts">');
  await errorIn(page, 'is served as main.js');
  expect(await page.locator('.place').textContent()).toBe('page/index.html:1:53');
  edit('page/index.html', 'src="main.ts">', '>import "./main.ts"');
  await errorIn(page, 'cannot load a file that an inline script imports');
  await dev.prints('cannot load a file that an inline script imports');
  edit('page/index.html', './main.ts', './main.js');
  await shows(page, 'p', 'World 1, player 1');
  await noErrorIn(page);
});
