import { expect, test } from 'vitest';
import { mindOf } from '../../test/rig/bot-mind.js';
import { staged } from '../../test/rig/staged.js';
import arena from './rules.js';

test.each([
  ['runs from a larger cell', 40, -1],
  ['chases a smaller cell', 10, 1],
  ['passes its equal by for food', 20, 0],
])('the bot %s', async (_what, radius, direction) => {
  const rig = await staged(arena);
  const client = rig.join();
  rig.seat();
  rig.stage(({ tables: { cells, foods } }) => {
    const [own, other] = cells;
    Object.assign(own, { x: 900, y: 500, radius: 20 });
    Object.assign(other, { x: 980, y: 500, radius });
    foods.clear();
    foods.add({ x: 900, y: 800 });
  });
  mindOf(arena, client)();
  rig.tick();
  expect(Math.sign(client.rows('cells')[0].targetX - 900)).toBe(direction);
});
