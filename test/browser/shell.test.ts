import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { pageOf, watch } from '../support/browser/arena-page.js';
import { browser, noticed, PHONE, press, rename, seated, shows } from '../support/browser/browser.js';
import { serverProcess, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

async function say(page: Page, text: string) {
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
}

test('two pages meet in a private world through the copied link, and a third watches', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena');
  const host = await open(pageOf(server));
  const { world: publicWorld } = await seated(host);
  await press(host, 'Invite');
  await host.getByRole('link', { name: 'Start a private world' }).click();
  await host.waitForURL(/invite=/);
  const { world, name } = await seated(host);
  expect(world).not.toBe(publicWorld);
  expect((await (await sessionOn(server)).worlds()).map(({ id }) => id)).not.toContain(world);

  await until(async () => (await host.evaluate('navigator.clipboard.readText()')) === host.url());
  const friend = await open(host.url(), PHONE);
  const guest = await seated(friend);
  expect(guest.world).toBe(world);
  await shows(friend, '#top', name);
  await shows(host, '#top', guest.name);

  const watcher = await open(await host.getByLabel('Link to watch').inputValue());
  expect((await seated(watcher, 'spectating')).world).toBe(world);
});

test('a guest takes a name without losing their cell, and typing it steers nothing', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena');
  const page = await open(pageOf(server), PHONE);
  const { seat } = await watch(server, (await seated(page)).world);
  const [{ id, x, y }] = seat.state.cells;

  await rename(page, 'mario');
  await noticed(page, 'taken');
  await page.getByLabel('Your name').pressSequentially('wasd');
  const name = '<i>蛇</i> ثعبان 🐍';
  await rename(page, ` ${name} `);
  await shows(page, '#top .own', name);
  await until(() => seat.state.cells[0].name === name);
  expect(seat.state.cells).toMatchObject([{ id, x, y }]);
  expect(await page.locator('i').count()).toBe(0);
  await page.reload();
  expect((await seated(page)).name).toBe(name);
});

test('chat stays text, and muting someone hides what they say until it is undone', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena');
  const page = await open(pageOf(server));
  const { world } = await seated(page);
  const other = await sessionOn(server);
  await other.setName('<b>Loud</b>');
  const seat = await other.join(world, { spectate: true });
  const heard: string[] = [];
  seat.onChat(({ text }) => heard.push(text));

  await page.keyboard.press('Enter');
  await seat.say('<img src=x onerror=alert(1)> привет 👋');
  await shows(page, '#chat li', '<b>Loud</b> <img src=x onerror=alert(1)> привет 👋');
  expect(await page.locator('#chat img, #chat b').count()).toBe(0);

  await press(page, 'Mute <b>Loud</b>');
  await shows(page, '#chat .muted', 'Loud');
  await seat.say('unheard');
  await page.getByLabel('Message').pressSequentially('hi ');
  await page.keyboard.insertText('こんにちは');
  await page.keyboard.press('Enter');
  await shows(page, '#chat li', 'hi こんにちは');
  expect(await page.locator('#chat li').count()).toBe(1);
  await until(() => heard.includes('hi こんにちは'));

  await page.getByRole('button', { name: 'Unmute' }).click();
  await page.locator('#chat .muted button').waitFor({ state: 'detached' });
  await seat.say('heard again');
  await shows(page, '#chat li', 'heard again');

  await say(page, 'x'.repeat(300));
  await noticed(page, '280');
  expect(await page.getByLabel('Message').inputValue()).toHaveLength(300);
});
