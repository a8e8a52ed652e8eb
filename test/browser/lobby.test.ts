import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { identify, signIn } from '../support/browser/account-dialog.js';
import { browser, noticed, PHONE, press, replaying, seated, shows, tab } from '../support/browser/browser.js';
import { serverProcess, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const linkTo = (page: Page, name: string) => page.getByRole('link', { name, exact: true });

test('one tap plays the first game, and a small phone needs no sideways scrolling', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess();
  const other = await sessionOn(server);
  await other.setName('W'.repeat(32));
  await (await other.play('arena-open')).leave();
  await other.play('arena-open');
  const page = await open(server.url, { ...PHONE, viewport: { width: 320, height: 568 } });
  await shows(page, '#board', 'WWW');
  await shows(page, '#worlds', '29 bots');
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(320);
  expect(await page.locator('#games li').count()).toBe(6);
  await until(() => page.evaluate('[...document.images].every((image) => image.naturalWidth)'));

  await linkTo(page, 'Leaderboards').tap();
  await until(() => page.evaluate("document.querySelector('#leaders').getBoundingClientRect().top < innerHeight / 2"));
  await page.evaluate("scrollTo({ top: 0, behavior: 'instant' })");
  await page.touchscreen.tap(160, 200);
  await seated(page);
  expect(page.url()).toBe(`${server.url}/games/arena-open/`);
});

test('an account runs, joins and kills a world that a guest watches, and its name stays text', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena,rps');
  const name = '<img src=x onerror=alert(1)>';
  const page = await open(server.url);
  await shows(page, '#games', 'Arena');
  expect(await page.getByRole('button', { name: 'Run a world' }).count()).toBe(0);

  await identify(page, 'I am new', name, 'a long secret');
  await shows(page, '#account', name);
  await press(page, 'Run a world of Arena');
  await shows(page, '#worlds', '0 of 200 playing');
  await linkTo(page, 'Join world 1').click();
  expect(await seated(page)).toEqual({ world: 1, name });

  const guest = await open(server.url);
  await shows(guest, '#worlds', '1 of 200 playing');
  expect(await guest.getByRole('button', { name: 'Kill' }).count()).toBe(0);
  await linkTo(guest, 'Watch world 1').focus();
  await (await sessionOn(server)).join(1);
  await shows(guest, '#worlds', '2 of 200 playing');
  await guest.keyboard.press('Enter');
  await seated(guest, 'spectating');
  await shows(guest, '#top', name);

  await linkTo(page, 'Lobby').click();
  await shows(page, '#board .own', name);
  await press(page, 'Kill world 1');
  await page.locator('#worlds li').waitFor({ state: 'detached' });
  expect(await page.locator('img:not(.cover)').count()).toBe(0);
  await shows(guest, 'dialog', 'The world was killed');
  await linkTo(guest, 'Replay').click();
  await replaying(guest);
});

test('two pages meet from the lobby, by an invite link and then through the queue', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'snake-pit,rps-duel');
  const host = await open(server.url);
  await linkTo(host, 'Private world of Snake Pit').click();
  const { world } = await seated(host);
  const invite = new URL(await host.getByLabel('Link to play').inputValue()).searchParams.get('invite');
  const friend = await open(`${server.url}/invite/${invite}`, PHONE);
  expect((await seated(friend)).world).toBe(world);

  for (const page of [host, friend]) {
    await page.goto(server.url);
    await linkTo(page, 'Rated match of RPS Duel').click();
  }
  expect((await seated(host)).world).toBe((await seated(friend)).world);
  await linkTo(host, 'Lobby').click();
  await shows(friend, '#result', 'You win the duel');
  await host.getByLabel('Leaderboard of').selectOption('rps-duel');
  await shows(host, '#board .own', /^2Guest \d+984$/);
  await host.getByLabel('Score').check();
  await shows(host, '#own-rank', 'You have no place here yet');
});

test('a guest far down a leaderboard registers in a second tab, and keeps their place', async (context) => {
  const { profile } = await browser(context);
  const server = await serverProcess('--games', `${RANKED_GAMES},arena`);
  const person = await profile();
  const game = await tab(person, `${server.url}/games/arena/`);
  const { name } = await seated(game);
  const token = await game.evaluate<string>("localStorage['tickwell ' + location.host + '/ws']");
  const players = [await sessionOn(server, { token })];
  for (let i = 0; i < 11; i++) players.push(await sessionOn(server));
  for (const [points, player] of players.entries())
    await (await player.play('duel')).send('score', { points: points + 1 });

  const lobby = await tab(person, server.url);
  await lobby.getByLabel('Leaderboard of').selectOption('duel');
  await shows(lobby, '#board .own', new RegExp(`^12${name}1$`));
  expect(await lobby.locator('#board li').count()).toBe(11);
  await press(lobby, 'Show the top 100');
  await lobby.locator('#board li').nth(11).waitFor();

  const second = await tab(person, server.url);
  await linkTo(second, 'Play Arena').click();
  expect((await seated(second)).name).toBe(name);

  await identify(lobby, 'I am new', 'MARIO', 'secret');
  await shows(lobby, '#problem', 'Name is taken');
  await identify(lobby, 'I am new', 'ナマエ 🎲', 'secret');
  await shows(lobby, '#board .own', /^12ナマエ 🎲1$/u);
  await shows(second, '#top .own', 'ナマエ 🎲');
});

test('a board tells guests of one name apart, and a guest is offered their name to register', async (context) => {
  const { profile } = await browser(context);
  const server = await serverProcess('--games', `${RANKED_GAMES},rps`);
  const person = await profile();
  const game = await tab(person, `${server.url}/games/rps/`);
  await seated(game);
  const token = await game.evaluate<string>("localStorage['tickwell ' + location.host + '/ws']");
  const players = [await sessionOn(server, { token }), await sessionOn(server)];
  for (const player of players) {
    await player.setName('Pat_B');
    await (await player.play('duel')).send('score', { points: 1 });
  }
  const page = await tab(person, server.url);
  await page.getByLabel('Leaderboard of').selectOption('duel');
  const marks = players.map(({ account }) => `Guest ${account.id}`);
  await shows(page, '#board', marks[1]);
  expect(await page.locator('#board small').allTextContents()).toEqual(marks);

  await page.click('#account');
  expect(await page.getByLabel('Name').inputValue()).toBe('Pat_B');
  await page.getByLabel('I have an account').check();
  expect(await page.getByLabel('Name').inputValue()).toBe('');
  await page.getByLabel('I am new').check();
  await page.getByLabel('Password', { exact: true }).fill('semi;colon');
  await page.keyboard.press('Enter');
  await shows(page, '#board .own', /^1Pat_B1$/);
  expect(await page.locator('#board small').allTextContents()).toEqual([marks[1]]);
});

test('a double click on Run a world starts one, and so do two presses before the answer', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena');
  const page = await open(server.url);
  await identify(page, 'I have an account', 'MARIO', 'Its-aMe');
  await page.getByText('Run a world').dblclick({ delay: 80 });
  await noticed(page, 'World 1 is running');
  await page.getByText('Run a world').evaluate((button: HTMLElement) => [button.click(), button.click()]);
  await noticed(page, 'World 2 is running');
  // A session's commands are answered in order, so any further world has been made by the time that this one is gone.
  await press(page, 'Kill world 1');
  await page.locator('#world-1').waitFor({ state: 'detached' });
  expect((await (await sessionOn(server)).worlds()).map(({ id }) => id)).toEqual([2]);
});

test('an account signs in and out, changes its password, and is deleted', async (context) => {
  const { open } = await browser(context);
  const { url } = await serverProcess('--games', 'rps');
  const [page, phone] = [await open(url), await open(url, PHONE)];
  await identify(page, 'I have an account', 'mario', 'wrong');
  await shows(page, '#problem', 'The name or the password is wrong');
  for (const each of [page, phone]) await signIn(each, 'mario', 'Its-aMe');
  await page.reload();
  await shows(page, '#account', 'mario');

  await page.click('#account');
  await page.getByText('Change password').click();
  await page.getByLabel('Current password').fill('Its-aMe');
  await page.getByLabel('New password').fill('another');
  await page.keyboard.press('Enter');
  await noticed(page, 'Your password is changed');
  await shows(phone, '#account', 'Sign in');
  expect(await page.getByLabel('New password').inputValue()).toBe('');

  await signIn(phone, 'mario', 'another');
  await page.click('#account');
  await press(page, 'Sign out');
  await shows(page, '#account', 'Sign in');
  await phone.reload();
  await shows(phone, '#account', 'mario');

  await signIn(page, 'mario', 'another');
  await phone.tap('#account');
  await press(phone, 'Sign out everywhere');
  await shows(page, '#account', 'Sign in');

  await signIn(page, 'mario', 'another');
  await page.click('#account');
  await page.getByText('Delete account').click();
  await press(page, 'Delete for good');
  await shows(page, '#problem', 'The password is wrong');
  await page.getByLabel('Your password').fill('another');
  await press(page, 'Delete for good');
  await noticed(page, 'Your account is deleted');
  await identify(page, 'I have an account', 'mario', 'another');
  await shows(page, '#problem', 'The name or the password is wrong');
});

test('many worlds are shown a page at a time, by game and by free seats', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'rps,arena');
  const owner = await sessionOn(server);
  await owner.register('owner', 'a long password');
  for (let i = 0; i < 27; i++) await owner.run('rps');
  await owner.run('arena');
  await owner.join(27);
  const page = await open(server.url);
  const shown = () => page.locator('#worlds li').evaluateAll((entries) => entries.map(({ id }) => id.slice(6)).join());
  const showsOnly = (ids: string) => until(async () => (await shown()) === ids);
  await showsOnly('1,2,3,4,27');

  await page.locator('#more-worlds').click();
  await shows(page, '#world-range', '1 to 25 of 28');
  await press(page, 'Next worlds');
  await showsOnly('25,26,28');
  await page.getByLabel('Worlds of').selectOption('rps');
  await shows(page, '#world-range', '1 to 25 of 27');
  await page.getByLabel('With a free seat').check();
  await shows(page, '#world-range', '1 to 25 of 26');
  await press(page, 'Next worlds');
  await showsOnly('26');
  await owner.kill(26);
  await page.locator('#world-pages').waitFor({ state: 'hidden' });
  expect(await page.locator('#worlds li').count()).toBe(25);
});

test('the lobby explains an invite that it cannot follow, and outlasts a restart', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', RANKED_GAMES);
  const { invite } = await (await sessionOn(server)).play('sprint', { private: true });
  const page = await open(`${server.url}/invite/${invite}`);
  expect(page.url()).toBe(`${server.url}/games/sprint/?invite=${invite}`);
  for (const wrong of ['x'.repeat(2000), '12345', 'nonsense']) {
    await page.goto(`${server.url}/invite/${wrong}`);
    await shows(page, '#invitation', 'The invite is wrong, or its world has ended');
  }

  await server.stop('SIGTERM');
  await noticed(page, 'Reconnecting');
  await (await sessionOn(await serverProcess(...server.again))).play('sprint');
  await shows(page, '#worlds', 'World 2');
  expect(await page.locator('#worlds li').count()).toBe(1);
});
