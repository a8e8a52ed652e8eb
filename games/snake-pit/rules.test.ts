import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { GRACE_MS } from './absence.js';
import { type Direction, isWall, MOVES, placeOf, squareAt } from './game.js';
import snakePit from './rules.js';
import { RESPAWN_MS } from './spawning.js';

type Layout = [headX: number, headY: number, heading: Direction, length?: number];

/** A board with straight snakes. The food that the game keeps in stock lies out of their way, in the last row. */
async function scene(layouts: Layout[], foods: [number, number][] = []) {
  const run = await startWorld(snakePit, { bots: 0 });
  const clients = layouts.map(() => run.join());
  const snake = (i = 0) => run.world.tables.snakes.ownedBy(clients[i].player)[0];
  run.stage(({ tables }) => {
    tables.body.clear();
    tables.foods.clear();
    for (let x = 1; x <= 60; x++) tables.foods.add({ square: squareAt(x, 43) });
    for (const [x, y] of foods) tables.foods.add({ square: squareAt(x, y) });
    layouts.forEach(([x, y, heading, length = 3], i) => {
      const head = squareAt(x, y);
      Object.assign(snake(i), { head, heading, length });
      for (let back = length - 1; back >= 0; back--)
        tables.body.add({ player: clients[i].player, square: head - back * MOVES[heading] });
    });
  });
  const places = (rows) => rows.map(({ square }) => Object.values(placeOf(square)).join());
  const body = (i = 0) => places(run.world.tables.body.ownedBy(clients[i].player));
  const food = () => places([...run.world.tables.foods]).filter((place) => !place.endsWith(',43'));
  const crashes = () => clients.map(({ events }) => events.map(({ payload }) => payload));
  return { ...run, run, clients, snake, body, food, crashes };
}

test('32 snakes start three long, apart and within the walls', async () => {
  const { join, world } = await startWorld(snakePit, { bots: 0 });
  for (let i = 0; i < snakePit.schema.seats.max; i++) join();
  const squares = [...world.tables.body].map(({ square }) => square);
  expect([world.tables.snakes.size, new Set(squares).size, squares.filter(isWall)]).toEqual([32, 96, []]);
});

test('a snake moves a square a tick, and food makes it longer', async () => {
  const { body, food, snake, tick } = await scene([[10, 10, 'right']], [[12, 10]]);
  tick(3);
  expect([body(), snake().length, food()]).toEqual([['10,10', '11,10', '12,10', '13,10'], 4, []]);
});

test('quick turns queue, and one straight back is ignored', async () => {
  const { clients, body, tick } = await scene([[10, 10, 'right']]);
  for (const direction of ['left', 'up', 'down', 'left']) clients[0].send('turn', { direction });
  tick(2);
  expect(body()).toEqual(['10,10', '10,9', '9,9']);
});

test('a snake that hits the wall turns into food, scores its length, and is back after two seconds', async () => {
  const { crashes, scores, food, snake, tick } = await scene([[1, 10, 'left', 4]]);
  tick();
  expect([crashes(), food()]).toEqual([[[{ length: 4 }]], ['3,10', '2,10', '1,10']]);
  tick(14);
  expect(snake()).toBeUndefined();
  tick();
  expect(snake().length).toBe(3);
  tick(10);
  expect(scores).toEqual([{ account: 1, points: 4 }]);
});

test.for<[string, Layout, object[], object[]]>([
  ['a body', [11, 11, 'down', 4], [{ length: 3, into: 'P2' }], []],
  ['a tail that is leaving', [11, 12, 'down'], [], []],
  ['a head on the same square', [12, 10, 'left'], [{ into: 'P2' }], [{ into: 'P1' }]],
  ['a head face to face', [11, 10, 'left'], [{ into: 'P2' }], [{ into: 'P1' }]],
])('a snake meets %s', async ([, other, first, second]) => {
  const { crashes, tick } = await scene([[10, 10, 'right'], other]);
  tick();
  expect(crashes()).toMatchObject([first, second]);
});

test('a snake crashes into itself', async () => {
  const { clients, crashes, tick } = await scene([[10, 10, 'right', 5]]);
  for (const direction of ['up', 'left', 'down']) clients[0].send('turn', { direction });
  tick(3);
  expect(crashes()).toEqual([[{ length: 5, into: undefined }]]);
});

test("a leaver's snake turns into food, and one who had crashed does not come back", async () => {
  const { clients, food, tick, world, run } = await scene([
    [1, 5, 'left'],
    [10, 10, 'right'],
  ]);
  tick();
  for (const client of clients) client.leave();
  tick(30);
  expect([food().slice(-3), world.tables.snakes.size, run.ended]).toEqual([['9,10', '10,10', '11,10'], 0, undefined]);
});

test('through many crashes, food stays bounded and off the snakes, and every body is as long as it says', async () => {
  const run = await startWorld(snakePit, { bots: 0 });
  for (let i = 0; i < 32; i++) run.join();
  run.tick(500);
  const { snakes, body, foods } = run.world.tables;
  expect(run.ended).toBeUndefined();
  expect(foods.size).toSatisfy((size) => size > 30 && size <= 300);
  expect([...foods].filter(({ square }) => body.byKey(square) || isWall(square))).toEqual([]);
  expect([...snakes].filter(({ player, length }) => body.ownedBy(player).length !== length)).toEqual([]);
});

test('a text player turns, and is sent the board around their head in one packet', async () => {
  const layouts: Layout[] = [
    [5, 3, 'right'],
    [9, 1, 'right'],
  ];
  const { clients, tick } = await scene(layouts, [[2, 2]]);
  const player = clients[0].openText();
  player.send(' UP\r\n');
  tick();
  const lines = player.received.at(-1).split('\n');
  expect(lines.map(({ length }) => length)).toEqual([...new Array(21).fill(41), 0]);
  expect(lines.slice(0, 4).map((line) => line.trimEnd())).toEqual(['+'.repeat(41), '+       ooO', '+ $  @', '+   **']);
});

test('the bot grows', async () => {
  const { join, tick } = await startWorld(snakePit, { bots: 0 });
  const client = join();
  for (let move = 0; move < 2000 && client.state.body.length < 10; move++) {
    client.think();
    tick();
  }
  expect([client.state.body.length, client.events]).toEqual([10, []]);
});

test('through a reload, a snake waits before the wall, and then moves on from there', async () => {
  const { clients, crashes, advance, tick, body } = await scene([[1, 10, 'left', 4]]);
  clients[0].away();
  advance(2000);
  clients[0].back();
  clients[0].send('turn', { direction: 'up' });
  tick(14);
  expect(body()).toEqual(['4,10', '3,10', '2,10', '1,10']);
  tick();
  expect([body(), crashes()]).toEqual([['3,10', '2,10', '1,10', '1,9'], [[]]]);
});

test.for([
  ['is in the way at first', 12, [{ length: 3, into: 'P1' }]],
  ['is out of play after the grace', 40, []],
] as const)('the snake of a player who is away %s', async ([, x, crashed]) => {
  const { clients, crashes, snake, tick } = await scene([
    [10, 10, 'down', 5],
    [x, 8, 'left'],
  ]);
  clients[0].away();
  tick(x - 8);
  expect([crashes(), snake().length]).toEqual([[[], crashed], 5]);
});

test('a faded snake comes back on a clear stretch, and unrolls to its length', async () => {
  const { clients, advance, tick, snake, body, scores, run } = await scene([[1, 10, 'left', 12]]);
  clients[0].away();
  advance(20_000);
  expect([run.spectator.state.snakes[0].faded.length, body()]).toEqual([12, []]);
  expect(run.spectator.state.body).toEqual([]);
  run.recover();
  clients[0].back();
  advance(RESPAWN_MS);
  tick(15);
  expect([snake().faded, snake().length, body().length, scores]).toEqual([undefined, 12, 12, []]);
});

test('a snake that has faded is scored when the hold ends', async () => {
  const { clients, advance, snake, scores, world } = await scene([[30, 10, 'left', 6]]);
  clients[0].away();
  advance(GRACE_MS + 500);
  expect([snake().faded.length, placeOf(snake().head).x]).toEqual([6, 30]);
  advance(60_000);
  expect([scores, world.tables.snakes.size]).toEqual([[{ account: 1, points: 6 }], 0]);
});

test('a player who had crashed gets no snake until they are back', async () => {
  const { clients, advance, tick, snake } = await scene([[1, 10, 'left']]);
  tick();
  clients[0].away();
  advance(20_000);
  expect(snake()).toBeUndefined();
  clients[0].back();
  advance(RESPAWN_MS + 140);
  expect(snake()).toMatchObject({ still: false });
});

test('32 snakes have 32 colours, whoever has come and gone', async () => {
  const run = await startWorld(snakePit, { bots: 0 });
  for (let i = 0; i < 32; i++) {
    run.join().leave();
    run.join();
  }
  expect(new Set(run.state.snakes.map(({ colour }) => colour)).size).toBe(32);
});
