import type { Page } from 'playwright-core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBank } from '../examples/cards/bank/server.js';
import { packagePath } from '../src/server/package.js';
import { browser, PHONE, press, rename, shows } from './rig/browser.js';
import { serverProcess } from './rig/servers.js';
import { until } from './rig/until.js';

const facesIn = (page: Page, part: string) =>
  page.locator(`${part} .face`).evaluateAll((faces) => faces.map((face) => face.ariaLabel));

test('two pages play Thirty-One with hidden hands to a showdown, and the bank pays', async (context) => {
  const { open } = await browser(context);
  const bank = await startBank(0);
  vi.stubEnv('BANK_URL', bank.url);
  onTestFinished(() => {
    bank.close();
    vi.unstubAllEnvs();
  });
  const { url } = await serverProcess('--games', packagePath('examples/cards'));

  const host = await open(`${url}/games/thirty-one/?private`);
  await shows(host, '#status', 'Waiting for another player');
  await shows(host, '#own', '100 chips');
  await rename(host, 'Zoë');
  const friend = await open(await host.getByLabel('Send a friend this link').inputValue(), PHONE);
  await shows(friend, '#others', 'Zoë');

  // A deal or a swap may make 31 and end the round, so this plays until a round has reached a knock.
  const pages = [host, friend];
  const canPress = (page: Page, button: string) => page.isEnabled(button);
  let [mover, other] = pages;
  await until(async () => {
    [mover, other] = [other, mover];
    if (!(await canPress(mover, '#knock'))) return false;
    const [[wanted], [, unwanted]] = [await facesIn(mover, '#open'), await facesIn(mover, '#own')];
    await press(mover, unwanted);
    await press(mover, wanted);
    await other.locator('#open').getByLabel(unwanted).waitFor();
    await mover.locator('#own').getByLabel(wanted).waitFor();
    return canPress(other, '#knock');
  });
  for (const page of pages)
    expect([await facesIn(page, '#others'), await page.locator('#others .back').count()]).toEqual([[], 3]);

  await press(other, 'Knock');
  await shows(mover, '#status', 'Your last turn');
  const hands = [await facesIn(host, '#own'), await facesIn(friend, '#own')];
  // With the bank shut, the showdown stays on the screen for as long as the test needs.
  bank.close();
  await press(mover, 'Pass');
  for (const page of pages) await shows(page, '#status', 'Waiting for the bank');
  expect([await facesIn(friend, '#others'), await facesIn(host, '#others')]).toEqual(hands);

  const winners = [await host.locator('#own .won').count(), await friend.locator('#own .won').count()];
  const reopened = await startBank(Number(new URL(bank.url).port));
  onTestFinished(reopened.close);
  // The new bank has opened both accounts anew.
  for (const [i, page] of pages.entries()) {
    await shows(page, '#own .chips', `${100 + 12 * (winners[i] - winners[1 - i])} chips`);
    await page.locator('#others .back').first().waitFor();
  }
});
