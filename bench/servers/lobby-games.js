// The games of the extras that load the lobby.
import { defineGame, t } from 'tickwell';

const TICK_MS = 40;

/** A world that does nothing, so that a server can hold thousands. */
export const still = defineGame({
  id: 'still',
  name: 'Still',
  seats: { max: 4 },
  options: { mode: t.int().default(0) },
}).rules({});

/** A world of four whose ticks each take `busyMs`. */
const ticking = (id, busyMs) =>
  defineGame({ id, name: id, tickMs: TICK_MS, seats: { max: 4 }, globals: { ticks: t.int() } }).rules({
    tick(world) {
      world.globals.ticks++;
      for (const end = performance.now() + busyMs; performance.now() < end; );
    },
  });

export const light = ticking('light', 0);
export const heavy = ticking('heavy', 36);
