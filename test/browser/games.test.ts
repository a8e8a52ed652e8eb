import { expect, test } from 'vitest';
import { BEATS, rps } from '../../games/rps/game.js';
import { snake } from '../../games/snake/game.js';
import { snakePit } from '../../games/snake-pit/game.js';
import { browser, noticed, PHONE, press, seated, shows, swipe } from '../support/browser/browser.js';
import { editedGame } from '../support/process/edited-game.js';
import { serverProcess, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

test('rps is played by mouse and keyboard, and a late spectator sees the score', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'rps');
  const page = await open(`${server.url}/games/rps/`);
  const { world, name } = await seated(page);
  const watcher = await (await sessionOn(server)).join(world, { game: rps, spectate: true });
  const rounds = [];
  watcher.onEvent('round', (round) => rounds.push(round));

  await page.getByRole('button', { name: 'rock' }).click();
  await page.keyboard.press('p');
  await page.keyboard.press('s');
  await until(() => rounds.length === 3);
  expect(rounds.map(({ player }) => player)).toEqual(['rock', 'paper', 'scissors']);
  while (rounds.at(-1).machine !== BEATS[rounds.at(-1).player]) {
    const played = rounds.length;
    await page.keyboard.press('r');
    await until(() => rounds.length > played);
  }
  const { player, machine, playerScore, machineScore } = rounds.at(-1);
  await shows(page, '#result', `${player} beats ${machine}`);

  await press(page, 'Leaderboard');
  await shows(page, '#leaderboard .own', new RegExp(`^1${name}${playerScore}$`));

  const spectator = await open(`${server.url}/games/rps/?world=${world}&spectate`);
  await seated(spectator, 'spectating');
  await noticed(spectator, 'Spectating');
  for (const each of [page, spectator]) {
    await shows(each, '#player .points', new RegExp(`^${playerScore}$`));
    await shows(each, '#machine .points', new RegExp(`^${machineScore}$`));
  }
  expect(await spectator.locator('#hands').isVisible()).toBe(false);
  await spectator.keyboard.press('r');
  await noticed(spectator, 'A spectator cannot play');
});

test('snake turns by keyboard and by touch, and tells of a crash', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'snake');
  const page = await open(`${server.url}/games/snake/`, PHONE);
  const watcher = await (await sessionOn(server)).join((await seated(page)).world, { game: snake, spectate: true });
  const headings = new Set<string>();
  watcher.onFrame(() => headings.add(watcher.state.globals.heading));

  // A crash drops the turns that wait, so each is repeated until it has been made.
  await until(() => page.keyboard.press('ArrowDown').then(() => headings.has('down')));
  await until(() => page.tap('#up').then(() => headings.has('up')));
  await noticed(page, 'Crashed at length');
  expect([...headings].sort()).toEqual(['down', 'right', 'up']);
});

test("snake shows the player's stored best", async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess(
    '--games',
    editedGame('games/snake', ['rules.ts', 'score(player, length)', 'score(player, 17)']),
  );
  const page = await open(`${server.url}/games/snake/`);
  await until(() => page.keyboard.press('ArrowUp').then(() => page.locator('.notice.passing').isVisible()));
  await page.reload();
  await shows(page, '#best', '17');
  expect(await page.innerText('#length')).toBe('3');
});

test('snake-pit is played among bots by swipe and by keyboard, and a crash brings a new snake', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'snake-pit');
  const page = await open(`${server.url}/games/snake-pit/`, PHONE);
  const { world, name } = await seated(page);
  const watcher = await (await sessionOn(server)).join(world, { game: snakePit, spectate: true });
  const headings = new Set<string>();
  const lives = new Set<number>();
  watcher.onFrame(() => {
    const own = watcher.state.snakes.find((each) => each.name === name);
    if (own) headings.add(own.heading) && lives.add(own.id);
  });
  await until(() => watcher.state.snakes.length > 4);
  await shows(page, '#top .own', name);

  // Snakes start sideways, and a turn that comes between two lives is lost.
  await until(() => swipe(page, { x: 150, y: 400 }, { x: 0, y: -80 }).then(() => headings.has('up')));
  await shows(page, '#crashed', 'A new snake is on its way');
  await until(() => page.keyboard.press('s').then(() => headings.has('down')));
  expect(lives.size).toBeGreaterThan(1);
});

test('a page says why it has no seat, and offers to play again', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'rps');
  const page = await open(`${server.url}/games/rps/?world=abc`);
  await shows(page, 'dialog', 'The link is wrong');
  await page.goto(`${server.url}/games/rps/?invite=nonsense`);
  await shows(page, 'dialog', /invite/i);
  await page.goto(`${server.url}/games/rps/?world=99`);
  await shows(page, 'dialog', 'The link is wrong');

  await page.getByRole('link', { name: 'Play again' }).click();
  const { world } = await seated(page);
  const mario = await sessionOn(server);
  await mario.signIn('mario', 'Its-aMe');
  await mario.kill(world);
  await shows(page, 'dialog', 'The world was killed');

  await page.getByRole('link', { name: 'Play again' }).click();
  expect((await seated(page)).world).toBeGreaterThan(world);
});
