import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { register, signIn } from '../support/browser/account-dialog.js';
import { browser, noticed, press, seated, shows, tab } from '../support/browser/browser.js';
import { apiOf } from '../support/clients/api.js';
import { project } from '../support/process/dev-project.js';
import { serverHere } from '../support/process/servers.js';
import { until } from '../support/until.js';

async function signOut(page: Page) {
  await page.click('#account');
  await press(page, 'Sign out');
  await shows(page, '#account', 'Sign in');
}

async function person(context) {
  const profile = await (await browser(context)).profile();
  const server = await serverHere({ games: ['rps', 'rps-duel'], webrtc: false });
  return {
    server,
    game: (path = 'rps/') => tab(profile, `${server.url}/games/${path}`),
    front: () => tab(profile, server.url),
  };
}

test("a guest's second tab is the same player, and the first says so and can take the seat back", async (context) => {
  const { game } = await person(context);
  const first = await game();
  const one = await seated(first);
  const second = await game();
  expect(await seated(second)).toEqual(one);
  await shows(first, 'dialog', 'another tab');
  await first.getByRole('link', { name: 'Play here' }).click();
  expect(await seated(first)).toEqual(one);
  await shows(second, 'dialog', 'another tab');
});

test('tabs that open together in a new browser are one guest, and each keeps its seat', async (context) => {
  const { profile } = await browser(context);
  const server = await serverHere({ games: ['rps', 'rps-duel'], webrtc: false });
  for (let round = 0; round < 3; round++) {
    const fresh = await profile();
    const pages = await Promise.all(['rps', 'rps-duel'].map((id) => tab(fresh, `${server.url}/games/${id}/`)));
    const [one, other] = await Promise.all(pages.map((page) => seated(page)));
    expect(other.name).toBe(one.name);
    for (const page of pages) expect(await page.getAttribute('body', 'data-status')).toBe('playing');
    await fresh.close();
  }
});

test('a second tab takes over the place in the queue, and the first can take it back', async (context) => {
  const { game } = await person(context);
  const first = await game('rps-duel/?queue');
  await shows(first, '#progress', 'Ratings from');
  const second = await game('rps-duel/?queue');
  await shows(first, 'dialog', 'in the queue in another tab');
  await first.getByRole('link', { name: 'Wait here' }).click();
  await shows(first, '#progress', 'Ratings from');
  expect(await second.innerText('dialog')).toContain('in the queue in another tab');
});

test('a banned guest is banned in a new tab too', async (context) => {
  const { server, game } = await person(context);
  const first = await game();
  const { name } = await seated(first);
  await server.setRole('mario', 'admin');
  const { token } = (await apiOf(server)('POST /sessions', { name: 'mario', password: 'Its-aMe' })).body;
  await apiOf(server, token)('POST /admin/bans', { account: Number(name.split(' ')[1]), reason: 'Cheating' });
  await shows(first, 'dialog', 'Cheating');
  expect(await (await game()).innerText('dialog')).toContain('Cheating');
});

test('a front page that was open before there was a guest registers that guest', async (context) => {
  const { game, front } = await person(context);
  const lobby = await front();
  await shows(lobby, '#account', 'Sign in');
  const playing = await game();
  await shows(lobby, '#account', (await seated(playing)).name);
  await register(lobby, 'Pat', 'secret');
  await until(async () => !(await playing.inputValue('#name')).startsWith('Guest'));
  expect(await playing.inputValue('#name')).toBe('Pat');
});

test('registering and signing out in one tab signs out the tab in which the guest played', async (context) => {
  const { game, front } = await person(context);
  const playing = await game();
  await seated(playing);
  const lobby = await front();
  await register(lobby, 'Pat', 'secret');
  await signOut(lobby);
  await shows(playing, 'dialog', 'You were signed out');
  await playing.reload();
  expect((await seated(playing)).name).toMatch(/^Guest \d+$/);
});

test("signing in elsewhere leaves a guest's game alone, even through a reload, and signs in the idle tabs", async (context) => {
  const { game, front } = await person(context);
  const playing = await game();
  const guest = await seated(playing);
  const [lobby, idle] = [await front(), await front()];
  await signIn(lobby, 'mario', 'Its-aMe');
  await shows(idle, '#account', 'mario');
  await playing.reload();
  expect(await seated(playing)).toEqual(guest);
  await signOut(idle);
  await shows(lobby, '#account', 'Sign in');
  expect(await playing.getAttribute('body', 'data-status')).toBe('playing');
  await playing.reload();
  expect(await seated(playing)).toEqual(guest);
  await shows(lobby, '#account', guest.name);
});

test("signing in elsewhere leaves a guest's place in the queue alone, even through a reload", async (context) => {
  const { game, front } = await person(context);
  const waiting = await game('rps-duel/?queue');
  await shows(waiting, '#progress', / [1-9]\d* s/);
  const name = await waiting.inputValue('#name');
  await signIn(await front(), 'mario', 'Its-aMe');
  await waiting.reload();
  await shows(waiting, '#progress', 'Ratings from');
  expect(await waiting.inputValue('#name')).toBe(name);
  expect(await waiting.innerText('#progress')).not.toMatch(/ 0 s/);
});

test('a guest who registers in another tab, and changes the password there, plays on', async (context) => {
  const { game, front } = await person(context);
  const playing = await game();
  const { world } = await seated(playing);
  const lobby = await front();
  await register(lobby, 'Pat', 'secret');
  await playing.reload();
  await seated(playing);
  await lobby.click('#account');
  await lobby.click('#changing summary');
  await lobby.fill('#change-password [name=password]', 'secret');
  await lobby.fill('#change-password [name=newPassword]', 'another');
  await lobby.keyboard.press('Enter');
  await noticed(lobby, 'Your password is changed');
  await playing.reload();
  expect(await seated(playing)).toEqual({ world, name: 'Pat' });
});

test('under tickwell dev two tabs are two players, and each is the same after a reload', async (context) => {
  const profile = await (await browser(context)).profile();
  const author = project();
  author.edit('game.ts', 'holdMs: 0', 'holdMs: 30_000');
  const { url } = await author.start();
  const tabs = [];
  for (const player of [1, 2]) {
    tabs.push(await tab(profile, `${url}/games/counter/`));
    await shows(tabs.at(-1), 'p', `World 1, player ${player},`);
  }
  for (const [i, page] of tabs.entries()) {
    await page.reload();
    await shows(page, 'p', 'World');
    expect(await page.innerText('p')).toBe(`World 1, player ${i + 1}, count 0`);
  }
});
