import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { browser, press, shows } from '../support/browser/browser.js';
import { fileOf } from '../support/manual.js';
import { project } from '../support/process/dev-project.js';

const GUIDE = 'docs/guides/page.md';

/** The project of a guide. Every guide's page has the HTML of the one on pages. */
const projectOf = (guide: string) =>
  project({
    ...Object.fromEntries(['game.ts', 'rules.ts', 'page/main.ts'].map((name) => [name, fileOf(guide, name)])),
    'page/index.html': fileOf(GUIDE, 'page/index.html'),
  });

const claim = (page: Page, tile: number) => page.locator('#board button').nth(tile).click();

test('the guide to pages plays, keeps a seat through a reload, and says why a player has none', async (context) => {
  const { open } = await browser(context);
  const url = `${(await projectOf(GUIDE).start()).url}/games/tiles/`;
  const ann = await open(url);
  await shows(ann, '#status', 'You are playing');
  await claim(ann, 0);
  const bob = await open(url);
  await shows(bob, '#board button:not(.mine)', 'Guest 1');
  await claim(bob, 0);
  await shows(bob, '#news', 'That tile is taken.');

  await ann.reload();
  await shows(ann, '.mine', 'Guest 1');
  for (const tile of [1, 2, 3, 4]) await claim(ann, tile);
  await shows(bob, '#news', 'Guest 1 wins!');
  expect(await bob.textContent('#board')).toBe('');

  await shows(await open(`${url}?world=1&spectate`), '#status', 'You are spectating');
  await shows(await open(`${url}?invite=wrong`), '#status', 'The invite is wrong');
  await press(bob, 'Leave');
  await shows(bob, '#status', 'You left the world');
});

test('the page of the guide to reconnecting has the same ship after a reload', async (context) => {
  const server = await projectOf('docs/guides/reconnecting.md').start();
  const page = await (await browser(context)).open(`${server.url}/games/voyage/`);
  const miles = async () => Number(/\d+/.exec(await page.innerText('body'))[0]);
  await shows(page, 'body', /sailed \d\d+ miles/);
  const before = await miles();

  await page.reload();
  await shows(page, 'body', 'sailed');
  expect(await miles()).toBeGreaterThanOrEqual(before);
  await server.stop();
  await shows(page, 'body', 'Reconnecting…');
});
