import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { simulated } from '../support/in-memory/simulated.js';

const TICK_MS = 200;
const FRAME_MS = 20;

const barges = defineGame({
  id: 'barges',
  name: 'Barges',
  tickMs: TICK_MS,
  seats: { max: 1 },
  space: { width: 10_000, height: 100 },
  tables: { barges: t.table({ x: t.x(1), y: t.y(1), horns: t.int() }) },
  inputs: { horn: {} },
}).rules({
  start: ({ tables }) => void tables.barges.add({ x: 0, y: 0, horns: 0 }),
  on: {
    horn({ tables }) {
      for (const barge of tables.barges) barge.horns++;
    },
  },
  tick({ tables }) {
    for (const barge of tables.barges) barge.x += 10;
  },
});

test('the frames that answer inputs between slow ticks neither add delay nor stop interpolation', async () => {
  const { clock, play } = await simulated(barges);
  const { seat } = await play({ latencyMs: 20 });
  const drawn = [];
  for (let frame = 0; frame < 300; frame++) {
    if (frame % 3 === 0) seat.send('horn');
    await clock.run(FRAME_MS);
    drawn.push(seat.interpolated().barges[0]);
  }
  expect.soft(seat.delayMs).toBeLessThan(TICK_MS + 10);
  for (let i = 200; i < drawn.length; i++) expect(drawn[i].x - drawn[i - 1].x).toBeCloseTo(1, 3);
  expect(drawn.at(-1).horns).toBeGreaterThan(90);
});
