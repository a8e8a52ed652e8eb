import type { Page } from 'playwright-core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBank } from '../../examples/cards/bank/server.js';
import { browser, PHONE, press, rename, shows } from '../support/browser/browser.js';
import { editedGame } from '../support/process/edited-game.js';
import { keptPorts } from '../support/process/ports.js';
import { serverProcess } from '../support/process/servers.js';

const facesIn = (page: Page, part: string) =>
  page.locator(`${part} .face`).evaluateAll((faces) => faces.map((face) => face.ariaLabel));

test('two pages play Thirty-One with hidden hands to a showdown, and the bank pays', async (context) => {
  const { open } = await browser(context);
  const [bankPort] = await keptPorts();
  const bank = await startBank(bankPort);
  vi.stubEnv('BANK_URL', bank.url);
  onTestFinished(() => {
    bank.close();
    vi.unstubAllEnvs();
  });
  // A shuffled deck deals 31 now and then, which ends a round and moves the chips before anyone has played.
  const game = editedGame(
    'examples/cards',
    ['round.ts', 'world.random.shuffle(DECK)', '[...DECK]'],
    ['game.ts', '.default(20)', '.default(600)'],
    ['bank/client.ts', 'LOOKUP_MS = 2000', 'LOOKUP_MS = 60_000'],
  );
  const { url } = await serverProcess('--games', game);

  const host = await open(`${url}/games/thirty-one/?private`);
  await shows(host, '#status', 'Waiting for another player');
  await shows(host, '#own', '100 chips');
  await rename(host, 'Zoë');
  const friend = await open(await host.getByLabel('Send a friend this link').inputValue(), PHONE);
  await shows(friend, '#others', 'Zoë');
  const pages = [host, friend];

  await shows(host, '#status', 'Your turn');
  await press(host, '8 of spades');
  await press(host, 'K of spades');
  await friend.locator('#open').getByLabel('8 of spades').waitFor();
  await host.locator('#own').getByLabel('K of spades').waitFor();
  for (const page of pages)
    expect([await facesIn(page, '#others'), await page.locator('#others .back').count()]).toEqual([[], 3]);

  await press(friend, 'Knock');
  await shows(host, '#status', 'Your last turn');
  // With the bank shut, the showdown stays on the screen for as long as the test needs.
  bank.close();
  await press(host, 'Pass');
  for (const page of pages) await shows(page, '#status', 'Waiting for the bank');
  expect(await facesIn(friend, '#others')).toEqual(['7 of spades', 'K of spades', '9 of spades']);
  expect(await facesIn(host, '#others')).toEqual(['10 of spades', 'J of spades', 'Q of spades']);
  await shows(friend, '#own .won', '+12');
  await shows(friend, '#own .chips', /^112 chips$/);

  onTestFinished((await startBank(bankPort)).close);
  // The bank has paid, and the next round's stakes are in the pot.
  await shows(host, '#own .chips', /^76 chips$/);
  await shows(friend, '#own .chips', /^100 chips$/);
  for (const page of pages) await page.locator('#others .back').first().waitFor();
});
