import { defineGame, t } from 'tickwell';

const SIDE = 10_000;
const TICK_MS = 40;
/** `start` adds so many rows in a step, and the ticks add the rest. */
const ROWS_PER_STEP = 10_000;

/** Nine fields: a place, numbers, a text and a list. `extra` adds so many more, of each of those kinds in turn. */
function fieldsOf(extra) {
  const kinds = [
    [t.number(), (i) => i / 7],
    [t.int(), (i) => i % 1000],
    [t.int(), (i) => i],
    [t.string(24), (i) => `thing ${i % 9973}`],
    [t.number(), (i) => i / 3],
    [t.boolean(), (i) => i % 2 === 0],
    [t.list(t.int()), (i) => [i % 5, i % 7, i % 11]],
  ];
  return Array.from({ length: kinds.length + extra }, (_, place) => [`f${place}`, ...kinds[place % kinds.length]]);
}

/** A world of `rows` rows and `timers` timers, in which each tick changes `changes` rows. */
export function largeGame({ id, rows = 0, timers = 0, changes = 0, extra = 0, journal = true, version = 1, region }) {
  const fields = fieldsOf(extra);
  const specs = Object.fromEntries(fields.map(([name, spec]) => [name, spec]));

  function grow(world) {
    const { things } = world.tables;
    for (let i = things.size, end = Math.min(rows, i + ROWS_PER_STEP); i < end; i++) {
      const values = Object.fromEntries(fields.map(([name, , valueAt]) => [name, valueAt(i)]));
      things.add({ x: world.random.float(0, SIDE), y: world.random.float(0, SIDE), ...values });
      if (i < timers) world.timers.set('decay', { afterMs: 1e9 + i, key: i }, { thing: i });
    }
    world.globals.rows = things.size;
  }

  return defineGame({
    id,
    name: id,
    version,
    tickMs: TICK_MS,
    seats: { max: 8 },
    replays: 'public',
    space: { width: SIDE, height: SIDE, ...(region && { region }) },
    globals: { beat: t.int(), rows: t.int(), version: t.int() },
    tables: { things: t.table({ x: t.x(), y: t.y(), ...specs }) },
    timers: { decay: { thing: t.int() } },
  }).rules({
    durability: { journal },
    ...(region && { view: () => ({ width: region, height: region }) }),
    start: grow,
    tick(world) {
      world.globals.beat++;
      if (world.globals.rows < rows) return grow(world);
      for (let i = 0; i < changes; i++) world.tables.things.get(world.random.int(1, rows)).f2++;
    },
    onTimer: { decay() {} },
    upgrade(world) {
      world.globals.version = version;
    },
  });
}
