import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serverWithAdmin } from '../admin/setup.js';
import { asAdmin } from '../support/browser/admin-page.js';
import { browser, press, shows } from '../support/browser/browser.js';
import { fragileGame } from '../support/process/fragile-game.js';
import { sessionOn, tickwell } from '../support/process/servers.js';

async function watching(context, settings = {}) {
  const { file, mend } = fragileGame();
  const { server, admin } = await serverWithAdmin({ games: [file], ...settings });
  const seat = await (await sessionOn(server)).play('fragile');
  const page = await asAdmin(await (await browser(context)).open(`${server.url}/admin/`));
  return { server, admin, seat, page, mend };
}

test('a failure is shown as text, its open stack outlasts refreshes, and its replay is saved', async (context) => {
  const { seat, page } = await watching(context);
  await shows(page, '#failures', 'No game has failed');
  await seat.send('say', { text: '<img src=x>' });
  await shows(page, '#failures li', /fragile 1 running.*on\.say failed\. The step was undone.*<img src=x>Once, at/);
  await page.getByText('Stack', { exact: true }).click();
  await page.locator('#failures pre').selectText();
  await seat.send('say', { text: 'Again' });
  await shows(page, '#failures li', 'Again2 times');
  expect(await page.evaluate('String(getSelection())')).toMatch(/<img src=x>\n.*game\.ts:9:/);
  expect(await page.locator('img, #paused:visible').count()).toBe(0);
  expect(await page.locator('#failures li button').allTextContents()).toEqual(['Replay']);

  const replay = 'Download the replay of on.say in world 1';
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, replay)]);
  expect(download.suggestedFilename()).toBe('world-1-failure-1.replay');
  expect(readFileSync(await download.path()).length).toBeGreaterThan(0);
  expect(await tickwell('replay', await download.path()).exited.then(({ all }) => all)).toContain('Again');

  await page.route('**/failures/1/replay', (route) =>
    route.continue({ url: route.request().url().replace('/1/', '/99/') }),
  );
  await page.getByLabel(replay).press('Enter');
  await shows(page, '#outcome.refused', /No replay of world 1 was downloaded.*no longer kept/);
});

test('a paused world tops the page, and neither a failed resume nor a vain reload looks a success', async (context) => {
  const { admin, seat, page, mend } = await watching(context);
  await seat.send('snap');
  await shows(page, '#paused', '1 world is paused: fragile 1');
  expect(await page.title()).toBe('(1 paused) Admin · Tickwell');
  await shows(page, '#worlds .tag', 'paused');
  expect((await admin('GET /admin/worlds?search=paused')).body.total).toBe(1);
  expect((await admin('GET /admin/worlds/paused')).body).toMatchObject({ total: 1, items: [{ id: 1 }] });
  await shows(page, '#failures li', /fragile 1 paused.*tick failed\. The world was paused/);

  await page.locator('#worlds').getByLabel('Resume world 1').click();
  await shows(page, '#outcome.refused', 'has paused again');
  await press(page, 'Reload games');
  await shows(page, '#outcome.warning', 'still paused: 1');
  mend();
  await page.locator('#reload').press('Enter');
  await shows(page, '#outcome.done', 'Worlds resumed: 1');
  await page.locator('#paused').waitFor({ state: 'hidden' });
  expect(await page.title()).toBe('Admin · Tickwell');
  expect((await admin('GET /admin/worlds?search=paused')).body.total).toBe(0);
});

test('a paused world is ended once that is confirmed', async (context) => {
  const { seat, page } = await watching(context);
  await seat.send('snap');
  await press(page, 'End world 1');
  await press(page, 'End');
  await shows(page, '#outcome.done', 'Ended world 1 of fragile');
  await shows(page, '#failures .tag', 'ended');
  expect([(await seat.closed).code, seat.paused]).toEqual(['killed', undefined]);
});

test('a world that was paused for too long is brought back', async (context) => {
  const { server, seat, page, mend } = await watching(context, { pauseSeconds: 1 });
  await seat.send('snap');
  expect((await seat.closed).code).toBe('crashed');
  await shows(page, '#failures .tag', 'crashed');
  mend();
  await server.reload();
  await press(page, 'Bring back world 1');
  await shows(page, '#outcome.done', 'World 1 is brought back');
  await shows(page, '#failures .tag', 'running');
});
