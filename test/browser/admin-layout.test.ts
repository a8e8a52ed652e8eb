import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { serverWithAdmin } from '../admin/setup.js';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { asAdmin } from '../support/browser/admin-page.js';
import { browser, DESKTOP, PHONE, press, shows } from '../support/browser/browser.js';
import { fragileGame } from '../support/process/fragile-game.js';
import { sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const PROSE = 'Repeatedly insulting other players after several warnings. '.repeat(4);

/** Does as a phone's setting of large text does: the letters grow, and nothing else. */
const DOUBLE_TEXT = `(function grow(rules) {
  for (const { style, cssRules = [] } of rules) {
    if (style?.fontSize.endsWith('px')) style.fontSize = 2 * parseFloat(style.fontSize) + 'px';
    grow(cssRules);
  }
})([...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]))`;

/** The words of the bans, up to 12 letters long, that lie on more than one line. */
const BROKEN_WORDS = `[...document.querySelectorAll('#bans td bdi')].flatMap(({ firstChild: text }) =>
  [...text.data.matchAll(/\\b[a-z]{2,12}\\b/g)].filter(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
  }).map(([word]) => word))`;

/** What scrolls sideways, or sticks out of its box. */
const TOO_WIDE = `[...document.querySelectorAll('html, header, .box, .card, dialog')]
  .filter((each) => each.scrollWidth > each.clientWidth + 1)
  .map((each) => each.id || each.ariaLabel || each.localName)`;

/** Charts take their new size a moment after their boxes. */
async function fits(page: Page) {
  await until(async () => !(await page.evaluate<string[]>(TOO_WIDE)).length, 10_000).catch(() => {});
  expect(await page.evaluate(TOO_WIDE)).toEqual([]);
}

test.for([
  ['a desktop', DESKTOP, ''],
  ['a tablet', { viewport: { width: 780, height: 900 } }, ''],
  ['a phone with text twice as large', PHONE, DOUBLE_TEXT],
  ['a phone zoomed to 200%', { ...PHONE, viewport: { width: 195, height: 332 } }, ''],
] as const)('on %s, nothing scrolls sideways and no short word breaks', async ([, device, script], context) => {
  const { server, admin } = await serverWithAdmin({ games: [RANKED_GAMES, fragileGame().file] });
  const player = await sessionOn(server);
  await player.setName('W'.repeat(32));
  await player.play('duel', { private: true });
  const seat = await (await sessionOn(server)).play('fragile');
  await seat.send('say', { text: 'x'.repeat(100) });
  await seat.send('snap');
  await admin('POST /admin/bans', { name: 'michelangelo', reason: PROSE, seconds: 3600 });
  await admin('POST /admin/bans', { address: '2001:db8:1234:5678:9abc:def0:1234:5678', reason: 'x'.repeat(280) });
  const page = await (await browser(context)).open(`${server.url}/admin/`, device);
  await shows(page, '#standing', 'An admin is made');
  await page.evaluate(script);
  await fits(page);
  await asAdmin(page);
  await shows(page, '#paused', 'fragile');
  await page.locator('#failures li', { hasText: 'on.say' }).locator('summary').click();
  await press(page, 'Reload games');
  await shows(page, '#outcome', 'Reloaded');
  await shows(page, '[aria-label=Bytes] b', /\d.*B\/s out/);
  await fits(page);
  expect(await page.evaluate(BROKEN_WORDS)).toEqual([]);
  await press(page, 'Dismiss');
  for (const button of ['Add a ban', `Ban ${player.account.name}`, 'Inspect world 1']) {
    await press(page, button);
    await shows(page, 'dialog[open]', /Reason|Seats/);
    await fits(page);
    await page.keyboard.press('Escape');
  }
  await page.goto(server.url);
  await page.locator('#games li').first().waitFor();
  await page.evaluate(script);
  await fits(page);
});
