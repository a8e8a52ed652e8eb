import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import arena from './rules.js';

test.each([
  ['runs from a larger cell', 40, -1],
  ['chases a smaller cell', 10, 1],
  ['passes its equal by for food', 20, 0],
])('the bot %s', async (_what, radius, direction) => {
  const run = await startWorld(arena, { bots: 0 });
  const client = run.join();
  run.join();
  run.stage(({ tables: { cells, foods } }) => {
    const [own, other] = cells;
    Object.assign(own, { x: 900, y: 500, radius: 20 });
    Object.assign(other, { x: 980, y: 500, radius });
    foods.clear();
    foods.add({ x: 900, y: 800 });
  });
  client.think();
  run.tick();
  expect(Math.sign(client.state.cells[0].targetX - 900)).toBe(direction);
});
