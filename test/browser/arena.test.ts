import { join } from 'node:path';
import { decode } from 'cbor-x';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { pageOf, pointAt, steerAway, watch } from '../support/browser/arena-page.js';
import { browser, noticed, PHONE, seated, shows } from '../support/browser/browser.js';
import { editedGame } from '../support/process/edited-game.js';
import { edit } from '../support/process/projects.js';
import { serverProcess, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

/** The first player is the larger and starts beside the second. All other cells start far from both. */
const stagedArena = () =>
  editedGame(
    'games/arena',
    ['rules.ts', 'START_RADIUS, ...anywhere(world)', 'START_RADIUS, x: 1500, y: 100 * (player + 4)'],
    [
      'rules.ts',
      'join: spawn,',
      `join(world, player) {
        spawn(world, player);
        const staged = { 1: { x: 200, y: 200, radius: 20 }, 2: { x: 350, y: 200 } }[player];
        Object.assign(world.tables.cells.ownedBy(player)[0], staged);
      },`,
    ],
  );

test('two pages play beside a CBOR client, and one eats the other', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', stagedArena());
  const hunterPage = await open(pageOf(server));
  const hunter = await seated(hunterPage);
  const preyPage = await open(pageOf(server));
  const prey = await seated(preyPage);
  expect(prey.world).toBe(hunter.world);

  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/io-game`);
  onTestFinished(() => socket.terminate());
  const cbor: { id?: number; states?: number[][] } = {};
  socket.on('message', (data: Buffer) => Object.assign(cbor, decode(data)));
  const { seat, cellOf } = await watch(server, hunter.world);
  await until(() => cbor.id && cbor.states?.length === 3 && seat.state.cells.length === 3);
  await shows(hunterPage, '#top', seat.state.cells.find(({ player }) => player === cbor.id).name);

  const firstCell = cellOf(prey.name).id;
  await pointAt(hunterPage, cellOf(prey.name));
  await until(() => cellOf(prey.name).id !== firstCell);

  await noticed(preyPage, `${hunter.name} ate you`);
  await shows(preyPage, '#top li:first-child', hunter.name);
  await until(() => cbor.states.some(([id, , , radius]) => id === cellOf(hunter.name).player && radius > 22));
  await steerAway(preyPage, () => cellOf(prey.name));
});

test('on a phone, a cell follows the keys and a touch', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena');
  const page = await open(pageOf(server), PHONE);
  const { world, name } = await seated(page);
  const { cellOf } = await watch(server, world);

  await page.keyboard.down('ArrowUp');
  await page.keyboard.down('a');
  await until(() => cellOf(name).x === 0 && cellOf(name).y === 0);
  await page.keyboard.up('a');
  await page.keyboard.up('ArrowUp');

  // The touch is right of the screen's middle, so the cell goes on for as long as the view follows it.
  await page.touchscreen.tap(PHONE.viewport.width - 30, 250);
  await until(() => cellOf(name).x > 600);
  expect(cellOf(name).y).toBeGreaterThan(0);
});

test('a page plays on through a kill -9, as the same player with the same cell', async (context) => {
  const { open } = await browser(context);
  const server = await serverProcess('--games', 'arena');
  const page = await open(pageOf(server));
  const before = await seated(page);
  const watcher = await watch(server, before.world);
  await steerAway(page, () => watcher.cellOf(before.name));
  const { id, player } = watcher.cellOf(before.name);

  await server.stop('SIGKILL');
  await seated(page, 'reconnecting');
  await noticed(page, 'Reconnecting');
  const restarted = await serverProcess(...server.again);
  expect(await seated(page)).toEqual(before);

  const { seat, cellOf } = await watch(restarted, before.world);
  await steerAway(page, () => cellOf(before.name));
  expect(seat.state.cells).toMatchObject([{ id, player }]);
  await shows(page, '#top .own', before.name);
});

test('a page plays on through a reload onto other rules and another schema, on one connection', async (context) => {
  const profile = await (await browser(context)).profile();
  const game = editedGame('games/arena');
  const server = await serverProcess('--games', game);
  const page = await profile.newPage();
  let connections = 0;
  page.on('websocket', () => connections++);
  await page.goto(pageOf(server));
  const { world, name } = await seated(page);
  const { seat } = await watch(server, world);
  const cell = () => seat.state.cells[0];
  await steerAway(page, cell);
  const { id, player } = cell();

  edit(join(game, 'game.ts'), 'player: t.owner(),', 'player: t.owner(), age: t.int(),');
  edit(
    join(game, 'rules.ts'),
    'tick(world) {',
    "tick(world) { for (const cell of world.tables.cells) cell.name = 'Reloaded';",
  );
  expect(await tickwell('reload', '--data', server.data).exited).toMatchObject({ code: 0 });

  await shows(page, '#top .own', 'Reloaded');
  await steerAway(page, cell);
  expect(seat.state.cells).toMatchObject([{ id, player, age: 0 }]);
  expect(await seated(page)).toEqual({ world, name });
  expect(connections).toBe(1);
});
