import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { LASTING_GAMES } from '../fixtures/lasting-games/index.js';
import { browser, copyWith, noticed, PHONE, press, seated, shows } from '../support/browser/browser.js';
import { serverHere, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const SMALL = { viewport: { width: 640, height: 400 } };

const inWorld = (page: Page, world: number) =>
  page.locator(`body[data-status=playing][data-world="${world}"]`).waitFor();
const members = (page: Page, count: number) => shows(page, '#party-button', String(count));

test('friends make a party in the lobby, talk, play together, and part', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: [LASTING_GAMES, 'rps'], hosts: 1 });
  const leader = await open(server.url);
  await leader.locator('#game-rps').waitFor();
  await press(leader, 'Party');
  await leader.getByLabel('Party code').fill('nope');
  expect([await leader.textContent('#account'), await leader.evaluate('localStorage.length')]).toEqual(['Sign in', 0]);
  await leader.keyboard.press('Enter');
  await shows(leader, '#party .problem', 'The code is wrong');
  await press(leader, 'Make a party');
  const friend = await open(await copyWith(leader, 'Copy the link to your party'), PHONE);
  await shows(friend, '#party-members li', 'leader');
  await friend.reload();
  await members(friend, 2);

  await leader.getByLabel('Say to your party').fill('<b>ready?</b>');
  await leader.keyboard.press('Enter');
  await noticed(friend, 'to the party: <b>ready?</b>');
  await press(friend, 'Party');
  await shows(friend, '#party-chat li', '<b>ready?</b>');

  await leader.goto(`${server.url}/games/rps/`);
  await shows(leader, 'dialog', /too large.*has 1 seat, and your party has 2/);
  await leader.goto(`${server.url}/games/doubles/?private`);
  await inWorld(friend, (await seated(leader)).world);

  await press(leader, 'Party');
  await leader.getByRole('button', { name: /^Remove / }).click();
  await noticed(friend, 'You are no longer in the party');
  await members(leader, 1);
  await press(friend, 'Party');
  await friend.getByLabel('Party code').fill((await leader.innerText('#party-code')).toLowerCase());
  await friend.keyboard.press('Enter');
  await members(leader, 2);
  await press(leader, 'Leave the party');
  await shows(friend, '#party-members li', 'leader · you');
});

test('a member follows from page to page, and is left alone where they go by themselves', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: [LASTING_GAMES, 'rps'], hosts: 1 });
  const leader = await sessionOn(server);
  const party = await leader.party();
  const page = await open(`${server.url}/?party=${party.code}`, SMALL);
  await members(page, 2);
  await inWorld(page, (await leader.play('doubles', { private: true })).world);
  await inWorld(page, (await leader.play('doubles', { private: true })).world);
  const { world } = await leader.play('inn');
  await inWorld(page, world);

  await page.goto(server.url);
  await shows(page, '#seats', 'You have a seat in Inn');
  await party.say('Come back');
  await noticed(page, 'Come back');
  await page.getByRole('link', { name: 'Play Rock Paper Scissors' }).click();
  expect((await seated(page)).world).not.toBe(world);
  await press(page, 'Party');
  leader.close();
  await shows(page, '#party-members li', 'leader · away');
  expect([page.url(), await page.locator('dialog').count()]).toEqual([`${server.url}/games/rps/`, 0]);
});

test('a leader whose party does not fit is told so, and queues with it from the lobby', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: [LASTING_GAMES], hosts: 1 });
  const [friend, one, other] = await Promise.all([1, 2, 3].map(() => sessionOn(server)));
  const page = await open(server.url, SMALL);
  await press(page, 'Party');
  await press(page, 'Make a party');
  await friend.joinParty(await page.innerText('#party-code'));
  const taken = await one.play('letters', { key: 'taken' });
  await page.goto(`${server.url}/games/letters/?key=taken`);
  await shows(page, 'dialog', 'No room for your party');
  await page.goto(`${server.url}/invite/${taken.invite}`);
  await noticed(page, 'There is no room for your whole party');

  await page.goto(server.url);
  await page.getByRole('link', { name: '2 against 2 in Doubles' }).click();
  await shows(page, '.notice', /Looking for a match…2 waiting/);
  const [seat] = await Promise.all([one.queue('doubles'), other.queue('doubles')]);
  await inWorld(page, seat.world);
  await until(() => seat.state.sides.length === 4 && friend.seat?.world === seat.world);
  expect(new Set(seat.state.sides.filter(({ party }) => party).map(({ team }) => team)).size).toBe(1);
  expect(page.url()).toContain(`?invite=${seat.invite}`);
});

test('in the shooter, a party queues as one side, and follows its leader from the page', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: ['examples/shooter'], hosts: 1 });
  const leader = await open(server.url, SMALL);
  await press(leader, 'Party');
  await press(leader, 'Make a party');
  const friend = await open(await copyWith(leader, 'Copy the link to your party'), { ...PHONE, deviceScaleFactor: 1 });
  await members(leader, 2);
  await leader.goto(`${server.url}/games/shooter/`);
  await friend.locator('body[data-status=playing]').waitFor();
  await leader.getByRole('link', { name: 'Play 2 against 2' }).click();
  await shows(leader, '#banner', 'Looking for a match');

  const rivals = await Promise.all([1, 2].map(() => sessionOn(server)));
  const [seat] = await Promise.all(rivals.map((rival) => rival.queue('shooter', { options: { killsToWin: 10 } })));
  for (const page of [leader, friend]) {
    await page.waitForURL(`**/?invite=${seat.invite}`);
    await shows(page, '#match', 'Rated round');
  }
  const team = await leader.getAttribute('body', 'data-team');
  expect([await friend.getAttribute('body', 'data-team'), seat.mine.members[0].team === team]).toEqual([team, false]);
  await seat.leave();
  await shows(friend, '#banner', `${team} wins`);
  await until(async () => (await rivals[0].leaderboard('shooter', { by: 'rating' })).total === 4);
});
