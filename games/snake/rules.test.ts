import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { placeOf, squareAt } from './game.js';
import snake, { READY_MS } from './rules.js';

const START = ['11,6', '12,6', '13,6'];
const nameOf = (square: number) => Object.values(placeOf(square)).join();

async function begin() {
  const run = await startWorld(snake);
  const client = run.join();
  const turn = (...directions: string[]) => {
    for (const direction of directions) client.send('turn', { direction });
  };
  return {
    ...run,
    client,
    turn,
    /** Tail first. */
    body: () => client.state.body.map(({ square }) => nameOf(square)),
    food: () => nameOf(client.state.globals.food),
    lay: (squares: number[], food = squareAt(1, 1)) =>
      run.stage(({ tables, globals }) => {
        tables.body.clear();
        for (const square of squares) tables.body.add({ square });
        Object.assign(globals, { head: squares.at(-1), food });
      }),
  };
}

const row = (length: number) => Array.from({ length }, (_, i) => squareAt(10 + i, 6));

test('the snake starts three long at (13, 6), and moves right every 200 ms', async () => {
  const { advance, body, food } = await begin();
  advance(199);
  expect([body(), food()]).toEqual([START, '20,10']);
  advance(1);
  expect(body()).toEqual(['12,6', '13,6', '14,6']);
  advance(400);
  expect(body()).toEqual(['14,6', '15,6', '16,6']);
});

test('food adds one square, and moves', async () => {
  const { tick, turn, body, food } = await begin();
  tick(7);
  turn('down');
  tick(4);
  expect(body()).toEqual(['20,7', '20,8', '20,9', '20,10']);
  expect(body()).not.toContain(food());
});

test('food comes only on a free square, and a full board starts again', async () => {
  const { lay, tick, body, food, scores } = await begin();
  const inside = Array.from({ length: 39 * 19 }, (_, i) => squareAt(1 + (i % 39), 1 + Math.floor(i / 39)));
  lay(inside.slice(0, -2), squareAt(38, 19));
  tick();
  expect(food()).toBe('39,19');
  tick();
  expect([body(), scores]).toEqual([START, [{ account: 1, points: 39 * 19 }]]);
});

test.for([
  [[], 26, '39,6'],
  [['up'], 5, '13,1'],
  [['down'], 13, '13,19'],
  [['up', 'left'], 13, '1,5'],
] as const)('after %j and %i moves, the wall puts the game back to the start', async ([turns, moves, last]) => {
  const { client, tick, turn, body, food } = await begin();
  turn(...turns);
  tick(moves);
  expect(body().at(-1)).toBe(last);
  tick();
  expect([body(), food()]).toEqual([START, '20,10']);
  expect(client.events).toEqual([{ name: 'crashed', payload: { length: 3 } }]);
  tick();
  expect(body().at(-1)).toBe('14,6');
});

test('its own body puts the game back to the start, and drops the turns that wait', async () => {
  const { lay, tick, turn, body, food } = await begin();
  lay(row(5));
  turn('down', 'left', 'up', 'left', 'down');
  tick(3);
  expect([body(), food()]).toEqual([START, '20,10']);
  tick(2);
  expect(body().at(-1)).toBe('15,6');
});

test('the head may take the square that the tail is leaving', async () => {
  const { lay, tick, turn, body } = await begin();
  lay(row(4));
  turn('down', 'left', 'up');
  tick(3);
  expect(body()).toEqual(['13,6', '13,7', '12,7', '12,6']);
});

test.for([
  ['quick turns queue, one per move', ['up', 'left', 'down'], ['13,5', '12,5', '12,6']],
  ['a turn straight back is ignored', ['left'], ['14,6', '15,6', '16,6']],
  ['so is one straight back from a queued turn', ['up', 'down', 'right'], ['13,5', '14,5', '15,5']],
  ['a turn straight on takes no place in the queue', ['right', 'up', 'up', 'left'], ['13,5', '12,5', '11,5']],
] as const)('%s', async ([, turns, after]) => {
  const { tick, turn, body } = await begin();
  turn(...turns);
  tick(3);
  expect(body()).toEqual(after);
});

test('a binary client gets the walls once, and then only what changed', async () => {
  const { client, lay, tick } = await begin();
  lay(row(20));
  expect(client.state.walls).toHaveLength(2 * 41 + 2 * 19);
  const before = client.frames.length;
  const ids = () => [...client.state.walls, ...client.state.body].map(({ id }) => id);
  const countNew = (from: number[], to: number[]) => to.filter((id) => !from.includes(id)).length;
  const changes = Array.from({ length: 5 }, () => {
    const earlier = ids();
    tick();
    return [countNew(earlier, ids()), countNew(ids(), earlier)];
  });
  expect(changes).toEqual(Array(5).fill([1, 1]));
  expect(Math.max(...client.frames.slice(before).map(({ length }) => length))).toBeLessThan(32);
});

test('the snake waits while its player is away, and the next player starts afresh', async () => {
  const { client, tick, join, body, world } = await begin();
  tick();
  client.away();
  tick(3);
  expect(body().at(-1)).toBe('14,6');
  client.leave();
  join();
  expect(nameOf(world.globals.head)).toBe('13,6');
  tick();
  expect(nameOf(world.globals.head)).toBe('14,6');
});

test('a player who is back has their snake, and a moment to turn it from the wall', async () => {
  const { client, lay, advance, tick, turn, body } = await begin();
  lay(row(30));
  client.away();
  advance(20_000);
  client.back();
  advance(READY_MS - 200);
  expect([client.state.globals.waiting, body().length, body().at(-1)]).toEqual(['back', 30, '39,6']);
  turn('down');
  tick();
  expect([client.state.globals.waiting, body().length, body().at(-1)]).toEqual([undefined, 30, '39,7']);
});

test.for(['leave', 'away'] as const)('a run that ends by %s is scored, once', async (how) => {
  const { client, lay, advance, scores } = await begin();
  lay(row(9));
  client[how]();
  advance(60_000);
  expect(scores).toEqual([{ account: 1, points: 9 }]);
});
