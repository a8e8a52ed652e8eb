import { defineGame, t } from 'tickwell';
import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { simulated } from '../support/in-memory/simulated.js';

function step(world, player, controls) {
  if (!controls) return;
  const [gun] = world.tables.guns.ownedBy(player);
  gun.firing = controls.fire;
  if (!controls.fire) return;
  gun.shots++;
  for (const { id } of world.asSeenBy(player).tables.ducks.near({ x: controls.x, y: 0 }, 0)) {
    if (world.tables.ducks.get(id)) gun.hits++;
  }
}

const gallery = defineGame({
  id: 'gallery',
  name: 'Gallery',
  tickMs: 40,
  seats: { max: 1 },
  space: { width: 100_000, height: 100 },
  tables: {
    guns: t.table({ player: t.owner(), firing: t.boolean(), shots: t.int(), hits: t.int() }),
    ducks: t.table({ x: t.x(0.25), y: t.y(0.25), radius: t.radius() }),
  },
  controls: { x: t.number(), fire: t.boolean() },
  lagCompensation: ['ducks'],
}).rules({
  start: (world) => void world.tables.ducks.add({ x: 0, y: 0, radius: 2 }),
  join: (world, player) => void world.tables.guns.add({ player, firing: false, shots: 0, hits: 0 }),
  step,
  tick({ tables }) {
    for (const duck of tables.ducks) duck.x += 30;
  },
});

async function seated(predicts: boolean) {
  const { clock, play } = await simulated(gallery);
  const { seat } = await play({ latencyMs: 75 });
  if (predicts) seat.predict(step);
  const draw = async (ms: number) => {
    for (let left = ms; left > 0; left -= 16) {
      await clock.run(Math.min(16, left));
      seat.interpolated();
    }
  };
  await draw(1000);
  return { seat, draw };
}

test.for([true, false])(
  'a tap between two ticks is sent once, and so is its release (predicted: %s)',
  async (predicts) => {
    const { seat, draw } = await seated(predicts);
    for (let taps = 1; taps <= 10; taps++) {
      for (const fire of [false, true, false]) seat.control({ x: 0, fire });
      await draw(407);
      expect(seat.mine.guns[0]).toMatchObject({ shots: taps, firing: false });
    }
  },
);

test.for([
  { offset: 0, hits: 1 },
  { offset: 5, hits: 0 },
])('prediction and server agree on a shot $offset from what was drawn', async ({ offset, hits }) => {
  const { seat, draw } = await seated(true);
  for (let shots = 1; shots <= 20; shots++) {
    seat.control({ x: seat.interpolated().ducks[0].x + offset, fire: true });
    for (let frame = 0; frame < 30; frame++) {
      expect(seat.interpolated().guns[0]).toMatchObject({ shots, hits: shots * hits });
      await draw(15);
    }
    expect(seat.mine.guns[0]).toMatchObject({ shots, hits: shots * hits });
  }
});

test('a tap outlasts the controls that flood in behind it after a stall', async () => {
  const run = await startWorld(gallery);
  const seat = run.join();
  for (let x = 0; x < 30; x++) seat.control({ x, fire: x === 1 });
  run.tick(8);
  expect(seat.mine.guns[0]).toMatchObject({ shots: 1, firing: false });
});
