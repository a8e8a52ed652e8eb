import type { World } from 'tickwell';
import { ROUND_MS, type rpsDuel } from './game.js';

type Duel = World<typeof rpsDuel>;

/** What a player who is back gets beyond their absence, to find their place. */
export const READY_MS = 2000;

export function startClock(world: Duel): void {
  world.globals.deadline = world.time + ROUND_MS;
  world.timers.set('timeUp', { afterMs: ROUND_MS });
  adjustClock(world);
}

export function endClock({ globals, timers }: Duel): void {
  Object.assign(globals, { deadline: undefined, stopped: undefined });
  timers.clear('timeUp');
  timers.clear('patienceEnds');
}

/** The clock stands still while a player who owes a hand is away, until the duel's patience with them is used up. */
export function adjustClock({ globals, tables, timers, time }: Duel): void {
  if (globals.deadline === undefined) return;
  const { stopped } = globals;
  if (stopped) {
    const [awaited] = tables.duelists.ownedBy(stopped.player);
    const given = Math.min(awaited.patienceMs, Math.round(time - stopped.at) + (awaited.away ? 0 : READY_MS));
    awaited.patienceMs -= given;
    globals.deadline += given;
  }
  const absent = [...tables.duelists].find(({ away, ready, patienceMs }) => away && !ready && patienceMs > 0);
  globals.stopped = absent && { at: time, player: absent.player };
  timers.clear(absent ? 'timeUp' : 'patienceEnds');
  if (absent) timers.set('patienceEnds', { afterMs: absent.patienceMs });
  else timers.set('timeUp', { afterMs: Math.max(0, globals.deadline - time) });
}
