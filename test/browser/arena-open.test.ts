import { expect, test } from 'vitest';
import { arenaOpen } from '../../games/arena-open/game.js';
import { browser, DESKTOP, PHONE, press, seated, shows } from '../support/browser/browser.js';
import { type Edit, editedGame } from '../support/process/edited-game.js';
import { serverProcess, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

/** Serves a copy of the game with these edits, to skip the minutes that it takes to grow. */
function serveEdited(...edits: Edit[]) {
  return serverProcess('--games', editedGame('games/arena-open', ['game.ts', 'bots: 30', 'bots: 0'], ...edits));
}

const pageOf = (server: { url: string }) => `${server.url}/games/arena-open/`;

test('a visitor is playing among bots at once, and a spectator follows the leader', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena-open');
  const page = await open(pageOf(server));
  const { world } = await seated(page);
  // A bot may eat the visitor at any time.
  await shows(page, '#playing', /^(29|30)$/);
  await page.locator('#top li').nth(9).waitFor();
  // The world ends when it is empty.
  await (await sessionOn(server)).join(world);
  await page.close();

  const spectator = await open(`${pageOf(server)}?world=${world}&spectate`, PHONE);
  await seated(spectator, 'spectating');
  await spectator.locator('#top li').first().waitFor();
  expect(await spectator.locator('#split').isVisible()).toBe(false);
  const play = spectator.getByRole('link', { name: 'Play', exact: true });
  expect(await play.getAttribute('href')).toBe(`?world=${world}`);
});

test.for(['mouse and keys', 'touch'])('a cell is steered, fed from and split by %s', async (by, context) => {
  const { open } = await browser(context);
  const server = await serveEdited(
    ['game.ts', 'start: 10', 'start: 100'],
    ['map.ts', 'virus: 1_500_000', 'virus: 1e9'],
    ['rules.ts', '...clearPlace(world)', 'x: 0, y: 0'],
  );
  const isTouch = by === 'touch';
  const page = await open(pageOf(server), isTouch ? PHONE : DESKTOP);
  const watcher = await (await sessionOn(server)).join((await seated(page)).world, { game: arenaOpen, spectate: true });
  const { cells, pellets } = watcher.state;
  let ejected = false;
  watcher.onFrame(() => (ejected ||= pellets.length > 0));

  await (isTouch ? page.touchscreen.tap(20, 300) : page.mouse.move(20, 300));
  await until(() => cells[0]?.x < -200);
  await (isTouch ? page.tap('#eject') : page.keyboard.press('e'));
  await until(() => ejected);
  await (isTouch ? page.tap('#split') : page.keyboard.press('Space'));
  await until(() => cells.length === 2);

  const { y } = cells[0];
  await (isTouch ? page.touchscreen.tap(195, 560) : page.keyboard.down('ArrowDown'));
  await until(() => cells[0].y > y + 100);
  expect(Number(await page.innerText('#mass'))).toBeGreaterThan(10);
});

test('a right click splits while the left button ejects', async (context) => {
  const { open } = await browser(context);
  const server = await serveEdited(
    ['game.ts', 'start: 10', 'start: 9000'],
    ['game.ts', 'eject: 18', 'eject: 1'],
    ['map.ts', 'virus: 1_500_000', 'virus: 1e9'],
  );
  const page = await open(pageOf(server));
  const watcher = await (await sessionOn(server)).join((await seated(page)).world, { game: arenaOpen, spectate: true });
  let ejected = 0;
  watcher.onAdd('pellets', () => ejected++);
  await page.mouse.move(400, 300);
  await page.mouse.down();
  await until(() => ejected);
  await page.mouse.down({ button: 'right' });
  await page.mouse.up({ button: 'right' });
  await until(() => watcher.state.cells.length > 1);
  const before = ejected;
  await until(() => ejected > before + 4);
  expect(watcher.state.cells).toHaveLength(2);
});

test('a player who is eaten is told by whom, finds their score on the leaderboard, and plays again', async (context) => {
  const { open } = await browser(context);
  const server = await serveEdited([
    'rules.ts',
    'radiusOf(MASS.start), ...clearPlace(world)',
    "radiusOf(name === 'Hunter' ? 2000 : MASS.start), x: 0, y: 0",
  ]);
  const page = await open(pageOf(server));
  const { world, name } = await seated(page);
  const hunter = await sessionOn(server);
  await hunter.setName('Hunter');
  const seat = await hunter.join(world);
  await shows(page, '#eaten', 'Hunter ate you');

  await until(async () => (await hunter.leaderboard(arenaOpen)).total);
  await page.locator('#eaten').getByRole('button', { name: 'Leaderboard' }).click();
  await shows(page, '#leaderboard .own', name);
  await shows(page, '#leaderboard', 'You are number 1 of 1');
  await page.keyboard.press('Escape');

  await seat.leave();
  await press(page, 'Play again');
  await page.locator('#eaten').waitFor({ state: 'hidden' });
  await shows(page, '#top .own', name);
  expect(await seated(page)).toEqual({ world, name });
});
