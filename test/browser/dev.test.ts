import { rmSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { browser, press, seated, shows } from '../support/browser/browser.js';
import { COUNTER, PAUSING, project } from '../support/process/dev-project.js';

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

  rmSync(pathOf('page'), { recursive: true });
  expect((await seated(page)).world).toBe(2);
  edit('lib/amount.ts', '=> 1;', "=> { throw new Error('<img src=x>'); };");
  await dev.prints('The page of counter is refreshed');
  await dev.prints('Worlds upgraded: 1');
  await press(page, 'Send add');
  await errorIn(page, 'on.add failed, and was undone: <img src=x>');
  await errorIn(page, 'lib/amount.ts:1:37');
  expect(await page.locator('img').count()).toBe(0);
  await press(page, 'Dismiss');
  await noErrorIn(page);
  edit('lib/amount.ts', 'throw', 'return 1; throw');
  await dev.prints('No errors');
  await shows(page, '#clock', 'World 2');
  await noErrorIn(page);
});

test('the error of a rule says how its world stands now, and stays through a save of the page', async (context) => {
  const { open } = await browser(context);
  const { start, edit, save } = project(PAUSING);
  const dev = await start();
  const page = await open(`${dev.url}/games/counter/`);
  const addUpTo = async (count: number) => {
    await shows(page, 'p', `World 1, player 1, count ${count - 1}`);
    await press(page, 'Add');
  };
  const staysThroughSave = async (standing: string) => {
    await errorIn(page, standing);
    await press(page, 'Dismiss');
    await page.evaluate('document.querySelector("h1").remove()');
    edit('page/index.html', '<h1>', '<h1>Saved ');
    await shows(page, 'h1', 'Saved');
    await errorIn(page, standing);
    await errorIn(page, 'onTimer.ring failed: Typo');
    await errorIn(page, 'rules.ts:4:');
  };
  for (const count of [1, 2]) await addUpTo(count);
  await staysThroughSave('World 1 (counter) is paused with its seats kept.');
  await page.evaluate('document.querySelector("p").className = "old"');
  edit('rules.ts', 'throw new', 'if (false) throw new');
  await shows(page, 'body > p:not(.old)', 'World 1, player 1, count 2');
  await noErrorIn(page);

  // A world that pauses just after an upgrade goes back.
  save('rules.ts', PAUSING['rules.ts'].replace('=== 2', '=== 3'));
  await dev.prints('No errors');
  await dev.prints('Worlds upgraded: 1');
  await addUpTo(3);
  await staysThroughSave('World 1 (counter) plays on with the old code.');
  expect(await page.getByRole('alertdialog').textContent()).not.toMatch(/paused|afresh/);
});

test('an endless loop is refused at its line, and a page whose id was misspelt comes back to its seat', async (context) => {
  const { open } = await browser(context);
  const { start, edit } = project();
  const dev = await start();
  const page = await open(`${dev.url}/games/counter/`);
  await shows(page, 'p', 'count 0');
  await press(page, 'Add');
  await shows(page, 'p', 'count 1');
  edit('rules.ts', '  on: {', '  start() { for (;;); },\n  on: {');
  await errorIn(page, 'The new code failed when it was tried');
  await errorIn(page, 'rules.ts:4:');
  await errorIn(page, 'The old code plays on.');
  edit('rules.ts', 'for (;;);', '');
  await noErrorIn(page);

  edit('game.ts', "'counter'", "'conter'");
  await errorIn(page, 'is now "conter"');
  expect(await page.locator('.place').textContent()).toBe('game.ts:3:3');
  edit('game.ts', "'conter'", "'counter'");
  await shows(page, 'p', 'World 1, player 1, count 1');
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
