import { expect, test } from 'vitest';
import { serverWithAdmin } from '../admin/setup.js';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { signIn } from '../support/browser/admin-page.js';
import { browser, noticed, PHONE, press, seated, shows } from '../support/browser/browser.js';
import { serverHere, sessionOn } from '../support/process/servers.js';

test('an admin signs in on a phone, inspects a world, announces, bans, lifts the ban and kills', async (context) => {
  const { open } = await browser(context);
  const { server } = await serverWithAdmin();
  const page = await open(`${server.url}/admin`, PHONE);
  await signIn(page, 'luigi', 'OkeyDokey');
  await shows(page, '#standing', 'luigi is not an admin');
  expect(await page.locator('main').isVisible()).toBe(false);
  await signIn(page, 'mario', 'Its-aMe');

  const rival = await sessionOn(server);
  await rival.setName('<img src=x>');
  const seat = await rival.play('duel', { private: true });
  await seat.send('score', { points: 5 });
  const game = await open(`${server.url}/games/duel/?invite=${seat.invite}`);
  const { name } = await seated(game);
  await shows(page, '[aria-label=Players] b', /^2$/);
  await shows(page, '[aria-label=Bytes] b', /\d.*B\/s out/);
  await shows(page, '#worlds td', 'private');
  await shows(page, '#sessions td', '<img src=x>');
  expect(await page.locator('#charts canvas').count()).toBe(4);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);

  await press(page, 'Inspect world 1');
  await shows(page, '#inspector tr', /^secret1$/);
  await seat.send('score', { points: 6 });
  await shows(page, '#inspector tr', /^secret2$/);
  expect(await page.locator('img').count()).toBe(0);
  await press(page, 'Close');

  await page.getByLabel('Announcement').fill('Back in <b>five</b>');
  await press(page, 'Announce');
  await noticed(game, 'Back in <b>five</b>');

  await press(page, `Ban ${name}`);
  await page.getByLabel('Reason').fill('Cheating');
  await press(page, 'Ban');
  await shows(game, 'dialog', /You are banned until .* UTC: Cheating/);
  await game.goto(server.url);
  await noticed(game, 'UTC: Cheating');
  await press(page, `Lift the ban of ${name}`);
  await shows(page, '#bans', 'Nobody is banned');
  await game.reload();
  await shows(game, '#announcement', 'Back in <b>five</b>');

  await press(page, 'Kill world 1');
  await press(page, 'Kill');
  expect(await seat.closed).toMatchObject({ code: 'killed' });
  await server.setRole('mario', 'player');
  await shows(page, '#standing', 'mario is not an admin');
  expect(await page.locator('td').count()).toBe(0);
}, 240_000);

test('the page copes with several nodes', async (context) => {
  const { profile } = await browser(context);
  const { server } = await serverWithAdmin();
  await (await sessionOn(server)).play('duel');
  const page = await (await profile()).newPage();
  await page.route('**/api/admin/nodes*', async (route) => {
    const [report] = await (await route.fetch()).json();
    const named = (node: string) => JSON.parse(JSON.stringify(report).replaceAll(`"${report.node}:`, `"${node}:`));
    await route.fulfill({ json: ['east', 'west'].map((node) => ({ ...named(node), node })) });
  });
  await page.goto(`${server.url}/admin/`);
  await signIn(page, 'mario', 'Its-aMe');
  await shows(page, '[aria-label=Players] b', /^2$/);
  await shows(page, '#sessions [data-label=Node]', 'west');
  expect(await page.locator('#nodes [data-label=Node]').allTextContents()).toEqual(['east', 'west']);
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test('the lobby offers Kill only where the server allows it, and the admin page only to admins', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: [RANKED_GAMES], demo: false, hosts: 1 });
  for (const name of ['Ada', 'Bob']) {
    const session = await sessionOn(server);
    await session.register(name, 'secret');
    await session.run('duel');
  }
  const page = await open(server.url);
  await press(page, 'Sign in');
  await signIn(page, 'Bob', 'secret');
  const killer = (world: number) => page.getByRole('button', { name: `Kill world ${world}` });
  await killer(2).waitFor();
  expect([await killer(1).count(), await page.locator('#admin').isVisible()]).toEqual([0, false]);
  await server.setRole('Bob', 'admin');
  await killer(1).waitFor();
  await page.getByRole('link', { name: 'Admin' }).click();
  await shows(page, '#worlds td', 'duel 2');
});
