import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { browser, PHONE, press, seated, shows } from '../support/browser/browser.js';
import { editedGame } from '../support/process/edited-game.js';
import { serverProcess, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

async function duelPage() {
  const untimed = editedGame('games/rps-duel', ['game.ts', 'ROUND_MS = 15_000', 'ROUND_MS = 600_000']);
  return `${(await serverProcess('--games', untimed)).url}/games/rps-duel/`;
}

/** Plays rock against scissors until the duel is over. */
async function beat(winner: Page, loser: Page) {
  await until(async () => {
    await winner.keyboard.press('r');
    await loser.keyboard.press('s');
    return (await winner.innerText('#result')) === 'You win the duel';
  });
}

test('two pages meet through the queue, duel, and are rated', async (context) => {
  const { open } = await browser(context);
  const url = await duelPage();
  const one = await open(`${url}?queue`);
  await shows(one, '#queue', 'Nobody else is waiting yet');
  const other = await open(url, PHONE);
  await seated(other);
  await other.getByRole('link', { name: 'Rated match' }).tap();
  await other.waitForURL(/queue/);
  const [first, second] = [await seated(one), await seated(other)];
  expect(second.world).toBe(first.world);
  await shows(one, '#right h2', second.name);

  await beat(one, other);
  await shows(other, '#result', `${first.name} wins the duel`);
  await shows(one, '#detail', /Your rating is 10[1-9]\d/);
  await shows(other, '#detail', /Your rating is 9\d\d/);
  await press(other, 'Leaderboard');
  await shows(other, '#leaderboard', 'You are number 2 of 2');
  await other.keyboard.press('Escape');

  await press(one, 'Rematch');
  await shows(other, '#detail', 'They want a rematch');
  await press(other, 'Rematch');
  await shows(one, '#detail', 'First to 3');
});

test('a friend comes by the link, a hand stays hidden, and a third to come watches', async (context) => {
  const { open } = await browser(context);
  const host = await open(`${await duelPage()}?private`);
  await shows(host, '#result', 'Waiting for an opponent');
  const link = await host.getByLabel('Link to this duel').inputValue();
  expect(host.url()).toBe(link);

  const friend = await open(link, PHONE);
  expect((await seated(friend)).world).toBe((await seated(host)).world);
  await press(host, 'paper');
  await shows(friend, '#right .hand', '✓');
  await friend.getByRole('button', { name: 'rock' }).tap();
  await friend.locator('#right .wins .full').first().waitFor();

  await seated(await open(link), 'spectating');
  await friend.close();
  await shows(host, '#detail', 'Your opponent left');
});

test('someone who gives up on the queue plays a bot, and can go on to wait for a friend', async (context) => {
  const { open } = await browser(context);
  const page = await open(`${await duelPage()}?queue`);
  await shows(page, '#queue', 'Ratings from');
  await press(page, 'Cancel');
  await seated(page);
  await shows(page, '#right h2', 'Bot');
  await press(page, 'rock');
  await shows(page, '#round', /Round\s2/);
  expect(page.url()).not.toContain('queue');

  await page.getByRole('link', { name: 'Play a friend' }).click();
  await shows(page, '#result', 'Waiting for an opponent');
});

test('Enter plays hand after hand, since the focus stays on its button', async (context) => {
  const { open } = await browser(context);
  const host = await open(`${await duelPage()}?private`);
  await seated(host);
  const friend = await open(await host.getByLabel('Link to this duel').inputValue());
  await shows(host, '#result', 'Pick a hand');
  await host.getByRole('button', { name: 'paper' }).focus();
  for (const round of [2, 3]) {
    await host.keyboard.press('Enter');
    await shows(friend, '#right .hand', '✓');
    await press(friend, 'paper');
    await shows(host, '#round', new RegExp(`Round\\s${round}`));
  }
  expect(await host.evaluate('document.activeElement.value')).toBe('paper');
});

test('one who stayed on the result is asked before a rated duel with a stranger', async (context) => {
  const { open } = await browser(context);
  const url = await duelPage();
  const [idle, other] = [await open(`${url}?queue`), await sessionOn({ url: new URL(url).origin })];
  const seat = await other.queue('rps-duel');
  await shows(idle, '#result', 'Pick a hand');
  await seat.leave();
  await shows(idle, '#result', 'You win the duel');

  const stranger = await open(`${url}?world=${seat.world}`, PHONE);
  await shows(stranger, '#result', 'Waiting for them to agree');
  await shows(idle, '#result', 'Play a rated duel?');
  expect(await stranger.locator('#hands').isVisible()).toBe(false);
  await press(idle, 'Play');
  await shows(stranger, '#result', 'Pick a hand');
});
