import { expect, test } from 'vitest';
import { browser, PHONE, press, seated, shows, tab } from '../support/browser/browser.js';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

test('the front page leads back to a held seat, or leaves it', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: ['rps-duel'] });
  const friend = await (await sessionOn(server)).play('rps-duel', { private: true });
  const page = await open(`${server.url}/invite/${friend.invite}`, PHONE);
  await seated(page);
  await until(() => friend.state.duelists.length === 2);
  const players = () => friend.state.duelists.map(({ player }) => player).sort();

  await page.goto(server.url);
  await page.locator('#games li').waitFor();
  expect(await page.textContent('#seats h2')).toBe('You have a seat in RPS Duel');
  await page.getByRole('link', { name: 'Return to your game' }).tap();
  expect([(await seated(page)).world, players()]).toEqual([friend.world, [1, 2]]);

  await page.goto(server.url);
  await press(page, 'Leave RPS Duel');
  await page.locator('#seats li').waitFor({ state: 'detached' });
  await until(() => players().length === 1);
});

/** The front page then never refreshes by its timer. */
const NO_REFRESH = `{
  const set = setTimeout;
  window.setTimeout = (action, ms, ...rest) => (ms === 5000 ? 0 : set(action, ms, ...rest));
}`;

// The headless browser has no back/forward cache, so the page is sent the events that one would send.
test('a front page that comes back from the cache offers the seat that was taken meanwhile', async (context) => {
  const { profile } = await browser(context);
  const server = await serverHere({ games: ['rps', 'rps-duel'] });
  const person = await profile();
  const front = await person.newPage();
  await front.addInitScript(NO_REFRESH);
  await front.goto(server.url);
  await front.locator('#game-rps').waitFor();
  const tell = (type: string) =>
    front.evaluate(`dispatchEvent(new PageTransitionEvent('${type}', { persisted: true }))`);
  // The first time, the visitor has no account yet.
  for (const [game, name] of [
    ['rps', 'Rock Paper Scissors'],
    ['rps-duel', 'RPS Duel'],
  ]) {
    await tell('pagehide');
    const page = await tab(person, `${server.url}/games/${game}/?private`);
    await seated(page);
    await page.close();
    await tell('pageshow');
    await shows(front, '#seats', name);
    expect(await front.textContent('#account')).toMatch(/^Guest \d+$/);
    await press(front, `Leave ${name}`);
    await front.locator('#seats li').waitFor({ state: 'detached' });
  }
});

test('the offer goes when the hold ends', async (context) => {
  const { open } = await browser(context);
  const brief = gameFile(`import { defineGame } from 'tickwell';
    export default defineGame({ id: 'brief', name: 'Brief', seats: { max: 1, holdMs: 5000 } }).rules({});`);
  const server = await serverHere({ games: [brief] });
  const page = await open(`${server.url}/games/brief/`);
  await seated(page);
  await page.goto(server.url);
  await shows(page, '#seats', 'You have a seat in Brief');
  await page.locator('#seats li').waitFor({ state: 'detached' });
  expect(await (await sessionOn(server)).worlds()).not.toContainEqual(expect.objectContaining({ players: 1 }));
});
