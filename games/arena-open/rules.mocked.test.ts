import { startWorld } from 'tickwell/testing';
import { afterEach, expect, test, vi } from 'vitest';
import { GRACE_MS, WAKE_MS } from './absence.js';
import { massOf, radiusOf, totalMass } from './game.js';
import arenaOpen from './rules.js';

// A scene has only the food and viruses that it names.
const map = vi.hoisted(() => ({ isBare: false }));
vi.mock('./map.js', async (original) => {
  const real = await original<typeof import('./map.js')>();
  return { ...real, restock: (world) => map.isBare || real.restock(world) };
});
afterEach(() => void (map.isBare = false));

/** A bare world with a player for each cell, at (0, 0) unless told otherwise. */
async function scene(cells: { mass: number; x?: number }[], others: Record<string, object[]> = {}) {
  map.isBare = true;
  const run = await startWorld(arenaOpen, { bots: 0 });
  const clients = cells.map(() => run.join());
  const own = (i = 0) => run.world.tables.cells.ownedBy(clients[i].player);
  run.stage(({ tables }) => {
    for (const [i, { mass, x = 0 }] of cells.entries()) Object.assign(own(i)[0], { x, y: 0, radius: radiusOf(mass) });
    for (const [name, rows] of Object.entries(others)) for (const row of rows) tables[name].add(row);
  });
  const masses = (i = 0) => own(i).map(({ radius }) => Math.round(massOf(radius) * 100) / 100);
  return { ...run, clients, client: clients[0], own, masses };
}

test('a player starts with mass 10 and their name, and stands still', async () => {
  const { join, tick } = await startWorld(arenaOpen, { bots: 0 });
  const client = join();
  tick();
  const [{ x, y }] = client.state.cells;
  tick(3);
  expect(client.state.cells).toMatchObject([{ name: 'P1', x, y }]);
  expect(client.state.players).toMatchObject([{ best: expect.toSatisfy((best) => best >= 10 && best < 14) }]);
});

test('a starting cell shows a mass of 10, though its radius is rounded down on the wire', () => {
  expect(totalMass([{ radius: 31.5 }])).toBe(10);
});

test.for([10, 400])('a cell of mass %i moves 88 × r^-0.44 a tick, up to the border', async (mass) => {
  const { client, own, tick } = await scene([{ mass }]);
  client.control({ x: 300, y: -400 });
  tick(2);
  const speed = 88 * radiusOf(mass) ** -0.44;
  expect([own()[0].x, own()[0].y]).toEqual([expect.closeTo(2 * 0.6 * speed), expect.closeTo(2 * -0.8 * speed)]);
  tick(600);
  expect([own()[0].x, own()[0].y]).toEqual([2500, -2500]);
});

test('food gives one mass, once the cell covers it', async () => {
  const foods = [96, 97].map((x) => ({ x, y: 0 }));
  const { masses, tick, world } = await scene([{ mass: 100 }], { foods });
  tick();
  expect([masses(), [...world.tables.foods].map(({ x }) => x)]).toEqual([[101], [97]]);
});

test.for([
  ['large and near enough', 144, 86, [244], []],
  ['too far', 144, 87, [144], [100]],
  ['just large enough', 132.3, 0, [232.3], []],
  ['too small', 132.2, 0, [132.2], [100]],
] as const)('a cell that is %s for another', async ([, mass, x, eater, eaten]) => {
  const { masses, tick } = await scene([{ mass }, { mass: 100, x }]);
  tick();
  expect([masses(0), masses(1)]).toEqual([eater, eaten]);
});

test('the eaten hear by whom, score their best mass, and start again when they ask', async () => {
  const { clients, own, masses, stage, tick, scores } = await scene([{ mass: 400 }, { mass: 50, x: 900 }]);
  clients[1].send('respawn');
  tick(25);
  expect(own(1)).toHaveLength(1);
  stage(() => void (own(1)[0].x = 0));
  tick(50);
  expect(clients[1].events).toMatchObject([{ name: 'eaten', payload: { by: 'P1', best: 50 } }]);
  expect(scores).toMatchObject([{ account: 2, points: 50 }]);
  for (const input of ['split', 'eject', 'respawn']) clients[1].send(input);
  expect(masses(1)).toEqual([10]);
});

test('no cell grows past 22,500', async () => {
  const { masses, tick } = await scene([{ mass: 22_000 }, { mass: 5000 }]);
  tick();
  expect(masses()).toEqual([22_500]);
});

test('mass decays by 0.2% a second, but not below 10', async () => {
  const { masses, tick } = await scene([{ mass: 1000 }, { mass: 10, x: 2000 }]);
  tick(250);
  expect([masses(0), masses(1)]).toEqual([[expect.closeTo(1000 * 0.998 ** 10, 1)], [10]]);
});

test.for(['split', 'eject'])('to %s takes mass 35', async (input) => {
  const { clients, masses } = await scene([{ mass: 34.9 }, { mass: 35, x: 2000 }]);
  for (const client of clients) client.send(input);
  expect([masses(0), masses(1)]).toEqual([[34.9], input === 'split' ? [17.5, 17.5] : [17]]);
});

test('a split throws half the mass about 780, and the halves merge after 30 s', async () => {
  const { client, own, masses, tick } = await scene([{ mass: 200 }]);
  client.send('split');
  expect([masses(), own()[1].boostX]).toEqual([[100, 100], 780]);
  tick(740);
  const [one, other] = own();
  expect(other.x - one.x).toBeCloseTo(one.radius + other.radius, 0);
  // Both swim to their middle, which only the boost has moved.
  expect(one.x + other.x).toBeCloseTo(780, -1);
  tick(40);
  expect(masses()).toEqual([expect.closeTo(200 * 0.998 ** 31, 0)]);
});

test('a player splits once a tick, into at most 16 cells, and loses no mass by it', async () => {
  const { client, masses, tick } = await scene([{ mass: 3200 }]);
  const counts = [1, 2, 3, 4, 5].map(() => {
    client.send('split');
    client.send('split');
    tick();
    return masses().length;
  });
  expect(counts).toEqual([2, 4, 8, 16, 16]);
  expect(masses()).toEqual(new Array(16).fill(200));
});

test('an ejection costs 18, and gives 13 to whoever eats the pellet', async () => {
  const { client, masses, tick, world } = await scene([{ mass: 100 }, { mass: 50, x: 300 }]);
  client.send('eject');
  tick(4);
  expect([masses(0), masses(1), world.tables.pellets.size, world.tables.flights.size]).toEqual([[82], [63], 0, 0]);
});

test('a virus bursts a cell that eats it, and leaves a smaller one alone', async () => {
  const viruses = [0, 2000].map((x) => ({ x, y: 0 }));
  const { masses, tick, world } = await scene([{ mass: 500 }, { mass: 130, x: 2000 }], { viruses });
  tick();
  expect([masses(0), masses(1), world.tables.viruses.size]).toEqual([[300, ...new Array(15).fill(20)], [130], 1]);
});

test('the seventh pellet launches a new virus the way that it flew', async () => {
  const { client, tick, world } = await scene([{ mass: 400 }], { viruses: [{ x: 600, y: 0 }] });
  const counts = Array.from({ length: 7 }, () => {
    client.send('eject');
    tick(80);
    return world.tables.viruses.size;
  });
  expect(counts).toEqual([1, 1, 1, 1, 1, 1, 2]);
  expect([...world.tables.viruses].map(({ x, fed }) => [x, fed])).toEqual([
    [600, 0],
    [expect.closeTo(1380, -1), 0],
  ]);
});

test('the view widens with mass, and turns with the screen', async () => {
  const foods = [
    { x: 2000, y: 0 },
    { x: 0, y: 2000 },
  ];
  const { client, own, stage, tick } = await scene([{ mass: 10 }], { foods });
  const seen = () => client.state.foods.map(({ x, y }) => ({ x, y }));
  expect(seen()).toEqual([]);
  stage(() => void (own()[0].radius = 700));
  expect(seen()).toEqual([foods[0]]);
  client.send('holdScreen', { upright: true });
  tick();
  expect(seen()).toEqual([foods[1]]);
});

test('spectators see the leader', async () => {
  const { spectator, tick } = await scene([
    { mass: 20, x: -2200 },
    { mass: 30, x: 2200 },
  ]);
  tick(25);
  expect(spectator.state.cells.map(({ name }) => name)).toEqual(['P2']);
});

test('the bot grazes its way to a size at which it could split, and starts again when eaten', async () => {
  const { join, stage, tick, world } = await startWorld(arenaOpen, { bots: 0 });
  const client = join();
  const mass = () => totalMass([...world.tables.cells]);
  for (let thought = 0; thought < 1000 && mass() < 35; thought++) {
    tick(2);
    client.think();
  }
  expect(mass()).toBeGreaterThanOrEqual(35);
  stage(({ tables }) => tables.cells.clear());
  client.think();
  expect(mass()).toBe(10);
});

test('everyone has the top ten, the minimap and their own rank, and while all is still these cost nothing', async () => {
  const cells = Array.from({ length: 12 }, (_, i) => ({ mass: 10 + 2 * i, x: -2200 + 400 * i }));
  const { client, clients, tick, stage, own } = await scene(cells);
  tick(50);
  const top = client.state.leaders.toSorted((a, b) => b.mass - a.mass);
  expect(top.map(({ name }) => name)).toEqual([12, 11, 10, 9, 8, 7, 6, 5, 4, 3].map((number) => `P${number}`));
  expect(top[0]).toMatchObject({ mass: 32, mapX: 88, mapY: 0 });
  expect(client.state.players).toMatchObject([{ rank: 12 }]);
  const { minimap, playing } = client.state.globals;
  expect([playing, minimap.findIndex(Boolean), minimap.findLastIndex(Boolean)]).toEqual([12, 72, 83]);

  stage(() => clients.forEach((_, i) => void (own(i)[0].radius = radiusOf(10))));
  tick(50);
  const sent = client.frames.length;
  tick(50);
  expect(new Set(client.frames.slice(sent).map(({ length }) => length)).size).toBe(1);
});

test('the map and its food grow with the players, and shrink when they have gone', async () => {
  const { join, tick, world } = await startWorld(arenaOpen, { bots: 0 });
  const players = Array.from({ length: 400 }, () => join());
  tick(40);
  expect([world.globals.border, world.tables.foods.size]).toEqual([5060, 6400]);
  for (const player of players) player.leave();
  tick(250);
  expect(world.globals.border).toBe(4960);
  expect([...world.tables.foods].filter(({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) > 4960)).toEqual([]);
});

test('the cells of a player who is away stand still, and may be eaten for the grace', async () => {
  const { clients, own, tick } = await scene([{ mass: 50 }, { mass: 200, x: 300 }]);
  for (let i = 0; i < 3; i++) clients[0].control({ x: -1000, y: 0 });
  clients[0].away();
  tick(5);
  expect(own()[0].x).toBe(0);
  clients[1].control({ x: -1000, y: 0 });
  tick(40);
  expect(own()).toEqual([]);
});

test('after the grace they keep their mass out of play, until they are back and clear of danger', async () => {
  const { client, own, masses, advance, stage } = await scene([{ mass: 50 }, { mass: 200, x: 1000 }]);
  client.away();
  advance(GRACE_MS);
  const kept = masses();
  stage(({ tables }) => {
    own(1)[0].x = 0;
    tables.foods.add({ x: 0, y: 0 });
  });
  advance(17_000);
  client.back();
  client.send('split');
  advance(3 * WAKE_MS);
  expect([masses(), client.mine.cells[0].faded]).toEqual([kept, true]);
  client.control({ x: 1000, y: 0 });
  advance(2 * WAKE_MS);
  expect([client.mine.cells[0].faded, client.events]).toEqual([false, []]);
});

test('mass that was gained in the last second of a life counts', async () => {
  const { clients, own, tick, stage, scores } = await scene([{ mass: 10 }, { mass: 10, x: 1000 }]);
  tick(2);
  stage(() => {
    own(0)[0].radius = radiusOf(50);
    Object.assign(own(1)[0], { x: 0, radius: radiusOf(200) });
  });
  tick();
  clients[1].leave();
  expect(scores.map(({ points }) => points)).toEqual([50, 250]);
});
