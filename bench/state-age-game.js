import { defineGame, t } from 'tickwell';

const DOTS = 100;

/** Stamps each tick with the wall clock. Real rules must not read it: a world of this game cannot be replayed. */
export default defineGame({
  id: 'state-age',
  name: 'State age',
  tickMs: 40,
  seats: { max: 100 },
  space: { width: 1000, height: 1000 },
  globals: { tickedAt: t.number() },
  tables: { dots: t.table({ x: t.x(0.25), y: t.y(0.25) }) },
  controls: { heading: t.angle() },
}).rules({
  start(world) {
    for (let i = 0; i < DOTS; i++) world.tables.dots.add({ x: 500, y: 500 });
  },
  step() {},
  tick(world) {
    world.globals.tickedAt = Date.now();
    for (const dot of world.tables.dots) {
      dot.x = 500 + 400 * Math.cos(world.time / 2000 + dot.id);
      dot.y = 500 + 400 * Math.sin(world.time / 3000 + dot.id);
    }
  },
});
