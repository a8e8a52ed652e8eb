import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { GRACE_MS, WAKE_MS } from './absence.js';
import arena from './rules.js';

/** A world with only these cells and foods, and a client for each cell. */
async function scene(cells: object[], foods: object[] = []) {
  const run = await startWorld(arena, { bots: 0 });
  const clients = cells.map(() => run.join());
  const cell = (i: number) => run.world.tables.cells.ownedBy(clients[i].player)[0];
  run.stage(({ tables }) => {
    tables.foods.clear();
    for (const food of foods) tables.foods.add(food);
    for (const [i, values] of cells.entries()) Object.assign(cell(i), { x: 500, y: 500, radius: 10, ...values });
  });
  return { ...run, clients, cell };
}

const onMap = ({ x, y }) => x >= 0 && x <= 1920 && y >= 0 && y <= 1080;

test('it has a tick of 40 ms and 200 seats, and later arrivals spectate', () => {
  expect(arena.schema).toMatchObject({ tickMs: 40, seats: { max: 200, overflow: 'spectate' } });
});

test('players start with radius 10 at random places on the map, and stand still', async () => {
  const { join, tick, world } = await startWorld(arena, { bots: 0 });
  for (let i = 0; i < 200; i++) join();
  const started = [...world.tables.cells].map((row) => ({ row, x: row.x, y: row.y, radius: row.radius }));
  expect(started.every((cell) => cell.radius === 10 && onMap(cell))).toBe(true);
  expect(new Set(started.map(({ x, y }) => `${Math.floor(x / 960)},${Math.floor(y / 540)}`)).size).toBe(4);
  tick(10);
  expect(started.filter(({ row, x, y }) => row.x !== x || row.y !== y)).toEqual([]);
});

test('everyone sees every cell and all 100 foods, however many were eaten', async () => {
  const { join, spectator, stage, tick, world } = await startWorld(arena, { bots: 0 });
  const player = join();
  stage(({ tables }) => void Object.assign([...tables.cells][0], { x: 960, y: 540, radius: 300 }));
  tick(10);
  for (const viewer of [player, spectator]) {
    expect(viewer.state.cells).toHaveLength(1);
    expect(viewer.state.foods.filter(onMap)).toHaveLength(100);
  }
  expect([...world.tables.cells][0].radius).toBeGreaterThan(300);
});

test.for([
  [10, 8],
  [40, 4],
  [160, 2],
])('a cell of radius %i moves %i a tick toward its target, until told otherwise', async ([radius, speed]) => {
  const { clients, cell, tick } = await scene([{ radius }]);
  clients[0].control({ x: 800, y: 100 });
  tick(5);
  expect(cell(0).x).toBeCloseTo(500 + 5 * speed * 0.6, 9);
  expect(cell(0).y).toBeCloseTo(500 - 5 * speed * 0.8, 9);
});

test('a cell stops on its target, and sending faster gains nothing', async () => {
  const { clients, cell, tick } = await scene([{}]);
  for (let i = 0; i < 5; i++) clients[0].control({ x: 511, y: 500 });
  const path = [1, 2, 3].map(() => {
    tick();
    return [cell(0).x, cell(0).y];
  });
  expect(path).toEqual([
    [508, 500],
    [511, 500],
    [511, 500],
  ]);
});

test.for([
  [-5000, -5000, 0, 0],
  [9000, 9000, 1920, 1080],
])('a target at (%i, %i) leaves the cell on the map', async ([x, y, endX, endY]) => {
  const { clients, cell, tick } = await scene([{}]);
  clients[0].control({ x, y });
  tick(400);
  expect([cell(0).x, cell(0).y]).toEqual([endX, endY]);
});

test.for([
  [509.99, Math.sqrt(105), false],
  [510, 10, true],
] as const)('food at x = %d makes the radius %d', async ([x, radius, stays]) => {
  const { cell, tick, world } = await scene([{}], [{ x, y: 500 }]);
  tick();
  expect(cell(0).radius).toBe(radius);
  expect([...world.tables.foods].map((food) => food.x === x)).toEqual([stays]);
});

test.for([0, 1])('cell %i eats a smaller one nearer than the difference, which starts again', async (big) => {
  const cells = [{ radius: 40 }, { radius: 30, x: 509.99, targetX: 510, targetY: 500 }];
  const { clients, cell, stage, tick } = await scene(big ? cells.toReversed() : cells);
  stage(() => void Object.assign(cell(big), { x: 500.5 }));
  tick();
  expect(cell(big).radius).toBe(50);
  const { x, y, radius, targetX } = cell(1 - big);
  expect({ radius, targetX, moved: x !== 510 && y !== 500 }).toEqual({ radius: 10, targetX: undefined, moved: true });
  expect(clients[1 - big].events).toMatchObject([{ name: 'eaten', payload: { by: clients[big].player } }]);
  expect(clients[big].events).toEqual([]);
});

test.for([
  ['at just the difference', [{ radius: 40 }, { radius: 30, x: 510 }]],
  ['of the same size', [{ radius: 30 }, { radius: 30 }]],
] as const)('a cell %s is not eaten', async ([, cells]) => {
  const { cell, tick } = await scene([...cells]);
  tick();
  expect([cell(0).radius, cell(1).radius]).toEqual(cells.map(({ radius }) => radius));
});

test('a cell within two others is eaten once', async () => {
  const { cell, tick } = await scene([{ radius: 40, x: 495 }, { radius: 40, x: 505 }, { radius: 30 }]);
  tick();
  expect([cell(0).radius, cell(1).radius]).toContain(50);
  expect(cell(0).radius + cell(1).radius).toBeLessThan(92);
});

test('no cell grows past 480', async () => {
  const { cell, tick } = await scene([{ radius: 470 }, { radius: 400 }], [{ x: 500, y: 500 }]);
  tick(2);
  expect(cell(0).radius).toBe(480);
});

test("a leaver's cell goes", async () => {
  const { clients, tick } = await scene([{}, { x: 900 }]);
  clients[0].leave();
  tick();
  expect(clients[1].state.cells.map(({ player }) => player)).toEqual([clients[1].player]);
});

test('a text player sets a target and is told where they are, and a spectator that they spectate', async () => {
  const { clients, tick, ...run } = await scene([{}]);
  const [player, spectator] = [clients[0].openText(), run.spectator.openText()];
  player.send('-100 500\n');
  spectator.send('1 1');
  tick(2);
  player.send('where');
  tick();
  expect(player.received).toEqual(['at 500 500 radius 10.0\n', 'at 484 500 radius 10.0\n']);
  expect(spectator.received).toEqual(['spectating\n']);
});

test('a cell scores its radius when it is eaten, and when its player leaves', async () => {
  const { clients, scores, tick } = await scene([{ radius: 40 }, { radius: 30 }]);
  tick();
  clients[0].leave();
  tick(50);
  expect(scores.map(({ account, points }) => [account, points])).toEqual([
    [2, 30],
    [1, 50],
  ]);
});

test('the cell of a player who is away stands still, whatever was on its way, until it is steered again', async () => {
  const { clients, cell, tick } = await scene([{}]);
  for (let i = 0; i < 3; i++) clients[0].control({ x: 1_000_000, y: 500 });
  tick();
  clients[0].away();
  tick(20);
  clients[0].back();
  tick(20);
  expect(cell(0).x).toBe(508);
  clients[0].control({ x: 0, y: 500 });
  tick();
  expect(cell(0).x).toBe(500);
});

test('going away is no escape, but the new cell is out of play', async () => {
  const { clients, cell, advance } = await scene([{ radius: 20 }, { radius: 40, x: 600 }]);
  clients[0].away();
  clients[1].control({ x: 500, y: 500 });
  advance(GRACE_MS / 2);
  expect([cell(0).radius, cell(0).faded]).toEqual([10, true]);
});

test('after the grace a cell neither eats nor is eaten, until it is back and clear of larger ones', async () => {
  const { clients, cell, advance, stage } = await scene([{ radius: 30 }, { radius: 60, x: 900 }]);
  clients[0].away();
  advance(GRACE_MS);
  stage(({ tables }) => void tables.foods.add({ x: 500, y: 500 }));
  advance(1000);
  clients[1].control({ x: 500, y: 500 });
  advance(16_000);
  clients[0].back();
  advance(3 * WAKE_MS);
  expect([cell(1).x, clients[1].state.cells[0]]).toMatchObject([500, { radius: 30, faded: true }]);
  clients[0].control({ x: 300, y: 500 });
  advance(2 * WAKE_MS);
  expect([cell(0).x, cell(0).faded, clients[0].events]).toEqual([300, false, []]);
});

test('a seat whose hold ends is scored, and its timers do no harm', async () => {
  const { clients, advance, scores } = await scene([{ radius: 30 }, { radius: 20, x: 900 }]);
  for (const client of clients) client.away();
  clients[1].leave();
  advance(60_000);
  expect(scores.map(({ points }) => points)).toEqual([20, 30]);
});
