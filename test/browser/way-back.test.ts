import { expect, test } from 'vitest';
import { browser, noticed, press, seated, shows } from '../support/browser/browser.js';
import { faultyWire } from '../support/in-memory/faulty-wire.js';
import { project } from '../support/process/dev-project.js';
import { editedGame } from '../support/process/edited-game.js';
import { serverHere, serverProcess, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const SMALL = { viewport: { width: 640, height: 500 } };

test('after the hold has run out in a private world, Play again leads to the same invite', async (context) => {
  const { open } = await browser(context);
  const game = editedGame('games/rps-duel', ['game.ts', 'seats: { ', 'seats: { holdMs: 500, ']);
  const server = await serverHere({ games: [game], webrtc: false });
  const wire = await faultyWire(server.url);
  const page = await open(`${wire.url}games/rps-duel/?private`, SMALL);
  const { world } = await seated(page);
  const invite = new URL(page.url()).searchParams.get('invite');
  const friend = await sessionOn(server);
  wire.cut();
  await until(async () => !(await friend.invitation(invite)).players);
  const waiting = await friend.join(invite);
  wire.state = 'up';
  await page.getByRole('link', { name: 'Play again' }).click();
  expect((await seated(page)).world).toBe(world);
  await until(() => waiting.state.globals.phase === 'playing');
});

test('opening RPS Duel and going back, again and again, leads to the same duel', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: ['rps-duel'], webrtc: false });
  const page = await open(server.url, SMALL);
  const worlds = new Set();
  for (let i = 0; i < 11; i++) {
    await page.goto(`${server.url}/games/rps-duel/`);
    worlds.add((await seated(page)).world);
    await page.goBack();
  }
  expect([...worlds]).toEqual([1]);
});

test('the wait in the queue goes on through a page reload and kill -9', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'rps-duel', '--no-webrtc');
  const page = await open(`${server.url}/games/rps-duel/?queue`, SMALL);
  const waited = () => page.innerText('#progress').then((text) => Number(/(\d+) s/.exec(text)?.[1] ?? -1));
  await until(async () => (await waited()) >= 2);
  await page.reload();
  await until(async () => (await waited()) >= 0);
  const before = await waited();
  expect(before).toBeGreaterThanOrEqual(2);

  await server.stop();
  await noticed(page, 'Reconnecting');
  const again = await serverProcess(...server.again);
  const shown = await page.innerText('#progress');
  await until(async () => (await page.innerText('#progress')) !== shown);
  expect(await waited()).toBeGreaterThan(before);
  const rival = await (await sessionOn(again)).queue('rps-duel');
  expect((await seated(page)).world).toBe(rival.world);
  await press(page, 'rock');
  await until(() => rival.state.duelists.some(({ ready }) => ready));
});

test('a spectator of a solo game is offered a game of their own', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: ['rps'], webrtc: false });
  const { world } = await (await sessionOn(server)).play('rps');
  const page = await open(`${server.url}/games/rps/?world=${world}&spectate`, SMALL);
  await shows(page, '.notice', 'Spectating');
  await page.getByRole('link', { name: 'Play your own game' }).click();
  expect((await seated(page)).world).not.toBe(world);
});

test.for([
  ['only goes is away', '', 'player 1'],
  ['closes its session at beforeunload leaves', "addEventListener('beforeunload', () => session.close());", 'player 2'],
])("an author's page that %s", async ([, goodbye, afterwards], context) => {
  const { open } = await browser(context);
  const author = project();
  author.edit('game.ts', 'holdMs: 0', 'holdMs: 30_000');
  author.edit(
    'page/main.ts',
    'const seat = await (await connect(location.origin))',
    `const session = await connect(location.origin); ${goodbye}\nconst seat = await session`,
  );
  const server = await serverHere({ games: [author.pathOf('.')], webrtc: false });
  const page = await open(`${server.url}/games/counter/`);
  await shows(page, 'p', 'World 1, player 1');
  await (await sessionOn(server)).join(1, { spectate: true });
  await page.goto(`${server.url}/healthz`);
  await until(() => server.log().includes('disconnected'));
  await page.goBack();
  await shows(page, 'p', 'World');
  expect(await page.innerText('p')).toContain(`World 1, ${afterwards}`);
});
