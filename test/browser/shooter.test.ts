import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { browser, copyWith, PHONE, press, shows } from '../support/browser/browser.js';
import { editedGame } from '../support/process/edited-game.js';
import { serverProcess } from '../support/process/servers.js';

/** Its page lets the test look at its seat, and the end of a round stays on the screen. */
const copyOfShooter = () =>
  editedGame(
    'examples/shooter',
    ['page/main.ts', '  play(seat);', '  play(seat); Object.assign(window, { seat });'],
    ['rules.ts', 'BREAK_MS = 8000', 'BREAK_MS = 600_000'],
    ['rules.ts', 'RESPAWN_MS = 3000', 'RESPAWN_MS = 600_000'],
  );

/** Both pages draw every frame with no GPU, so they are kept small. */
const SMALL = { viewport: { width: 640, height: 400 } };

const holds = (page: Page, condition: string) => page.waitForFunction(condition);
const teamsIn = (page: Page) => page.evaluate('seat.state.soldiers.map(({ team }) => team).sort()');

/** Puts a thumb down and pushes it. The result lifts it. */
async function push(page: Page, x: number, y: number, by: { x: number; y: number }) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x, y }] });
  await devtools.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [{ x: x + by.x, y: y + by.y }] });
  return () => devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

test('with 150 ms of lag, a desktop and a phone leave the fog and shoot each other', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', copyOfShooter(), '--lag', '150');
  const red = await open(`${server.url}/games/shooter/?private&level=pillar&bots=0&killsToWin=1`, SMALL);
  await red.locator('body[data-team=red]').waitFor();
  const blue = await open(await copyWith(red, 'Invite'), { ...PHONE, deviceScaleFactor: 1 });
  await blue.locator('body[data-team=blue]').waitFor();

  await press(blue, 'Scores');
  await blue.getByLabel('Your name').fill('Zoë <b>');
  await blue.keyboard.press('Enter');
  await press(blue, 'Scores');
  await holds(red, "seat.state.members.some(({ name }) => name === 'Zoë <b>')");
  expect([await teamsIn(red), await teamsIn(blue)]).toEqual([['red'], ['blue']]);

  // Without prediction, what is drawn would trail the server's newest frame.
  await red.evaluate(`seat.onFrame(() => {
    const drawn = seat.interpolated().soldiers.find(({ player }) => player === seat.player);
    window.wasAhead ||= drawn?.y < seat.mine.soldiers[0]?.y - 0.1;
  }); 0`);
  await red.keyboard.down('w');
  const stop = await push(blue, 90, 500, { x: 0, y: -70 });
  for (const page of [red, blue]) await holds(page, 'seat.mine.soldiers[0].y === 1.36 && seat.state.soldiers[1]');
  await red.keyboard.up('w');
  await stop();
  expect(await red.evaluate('wasAhead')).toBe(true);
  expect([await teamsIn(red), await teamsIn(blue)]).toEqual(Array(2).fill(['blue', 'red']));

  // A click is one shot, however short. Red stands 124 pixels from the top, and blue in line to the right.
  await red.mouse.click(600, 124);
  await blue.getByRole('img', { name: 'Health 3 of 4' }).waitFor();

  await push(blue, 330, 500, { x: -70, y: 0 });
  for (const page of [red, blue]) {
    await shows(page, '#banner', 'blue wins');
    expect(await page.textContent('#feed')).toMatch(/^Zoë <b> downed \S/);
    expect(await page.locator('tbody tr').first().locator('td').allTextContents()).toEqual(['Zoë <b>', '1', '0']);
  }
  expect(server.log()).not.toContain('Error');
});
