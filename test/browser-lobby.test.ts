import { expect, test } from 'vitest';
import { browser, noticed, seated, shows } from './rig/browser.js';
import { serverProcess } from './rig/servers.js';

test('the lobby registers an account, which runs, joins and kills a world that a guest watches', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena,rps,snake');
  const name = '<img src=x onerror=alert(1)>';
  const page = await open(server.url);
  await shows(page, '#games', 'Snake');
  const links = await page.getByRole('link', { name: 'Play' }).all();
  expect(await Promise.all(links.map((link) => link.getAttribute('href')))).toEqual([
    '/games/arena/',
    '/games/rps/',
    '/games/snake/',
  ]);
  expect(await page.getByRole('button', { name: 'Run a world' }).count()).toBe(0);

  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill('a long secret');
  await page.getByRole('button', { name: 'Register' }).click();
  await shows(page, '#account', `Signed in as ${name}`);
  await page.locator('#games li', { hasText: 'Arena' }).getByRole('button', { name: 'Run a world' }).click();
  await shows(page, '#worlds', '0 of 200 playing');
  await page.getByRole('link', { name: 'Join' }).click();
  expect(await seated(page)).toEqual({ world: 1, name });

  const guest = await open(server.url);
  await shows(guest, '#worlds', '1 of 200 playing');
  expect(await guest.getByRole('button', { name: 'Kill' }).count()).toBe(0);
  await guest.getByRole('link', { name: 'Watch' }).click();
  await seated(guest, 'spectating');
  await shows(guest, '#top', name);

  await page.getByRole('link', { name: 'Lobby' }).click();
  await page.getByRole('button', { name: 'Kill' }).click();
  await page.locator('#worlds li').waitFor({ state: 'detached' });
  await shows(guest, 'dialog', 'The world was killed');
  expect([await page.locator('img').count(), await guest.locator('img').count()]).toEqual([0, 0]);
});

test('the lobby refuses a wrong password, and a sign-in lasts across a reload', async (context) => {
  const { open } = await browser(context);
  const page = await open((await serverProcess('--games', 'rps')).url);
  await shows(page, '#games', 'Rock Paper Scissors');
  await page.getByLabel('Name').fill('mario');
  await page.getByLabel('Password').fill('wrong');
  await page.keyboard.press('Enter');
  await noticed(page, 'Authentication failed');
  expect(await page.innerText('#account')).toBe('');

  await page.getByLabel('Password').fill('Its-aMe');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await shows(page, '#account', 'Signed in as mario');
  await page.reload();
  await shows(page, '#account', 'Signed in as mario');
});
