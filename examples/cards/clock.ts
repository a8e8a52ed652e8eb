import type { Row, World } from 'tickwell';
import type { thirtyOne } from './game.js';

type Table = World<typeof thirtyOne>;
type Seat = Row<typeof thirtyOne, 'seats'>;

/** What a player who is back gets beyond their absence, to find their place. */
export const READY_MS = 2000;

export function endClock({ globals, timers }: Table): void {
  globals.stoppedAt = undefined;
  timers.clear('timeUp');
  timers.clear('patienceEnds');
}

/** The clock of a turn stands still while its player is away, until the round's patience with them is used up. */
export function adjustClock(world: Table, seat: Seat): void {
  const { globals, timers, time } = world;
  if (globals.turn !== seat.player) return;
  if (globals.stoppedAt !== undefined) {
    const given = Math.min(seat.patienceMs, Math.round(time - globals.stoppedAt) + (seat.away ? 0 : READY_MS));
    seat.patienceMs -= given;
    globals.deadline += given;
  }
  endClock(world);
  if (!seat.away || !seat.patienceMs) return timers.set('timeUp', { afterMs: Math.max(0, globals.deadline - time) });
  globals.stoppedAt = time;
  timers.set('patienceEnds', { afterMs: seat.patienceMs });
}

export function beginTurn(world: Table, seat: Seat): void {
  endClock(world);
  world.globals.turn = seat.player;
  world.globals.deadline = world.time + world.options.turnSeconds * 1000;
  adjustClock(world, seat);
}
