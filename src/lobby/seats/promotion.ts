import type { Clock } from '../../base/clock.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Seat, SeatOccupant, SeatParent, SeatState } from '../sessions/session.js';
import type { Admission } from './admission.js';
import { LEFT } from './reasons.js';
import { setState } from './seat-state.js';

const RETRY_SEAT_MS = 1000;

/** A world's seating, as far as its spectators need it. */
interface Seating extends Pick<SeatParent, 'vacate'> {
  readonly world: LocalWorldHandle | undefined;
  readonly admission: Admission;
  readonly seats: ReadonlyMap<number, Seat>;
  readonly spectators: ReadonlySet<Seat>;
  readonly hasFreeSeat: boolean;
  reserve(person: Seat['person'], spectate: boolean): Seat;
  attach(seat: Seat, session: SeatOccupant): void;
  drop(seat: Seat): void;
}

async function seatSpectator(seating: Seating, clock: Clock, waiting: Seat, seat: Seat): Promise<void> {
  try {
    await seating.admission.join(seat, seating.world as LocalWorldHandle);
    if (waiting.session) seating.attach(seat, waiting.session);
    else await seating.vacate(seat, LEFT);
  } catch {
    seating.drop(seat);
    if (waiting.state.is !== 'taking') return;
    // Without a pause, a world that refuses the spectator would be asked again and again.
    const cancelTimer = clock.after(RETRY_SEAT_MS, () => {
      setState(waiting, { is: 'occupied' });
      promoteSpectators(seating, clock);
    });
    setState(waiting, { is: 'passed-over', cancelTimer });
  }
}

/** Gives free seats to the spectators who have waited longest. */
export function promoteSpectators(seating: Seating, clock: Clock): void {
  for (const waiting of seating.spectators) {
    if (!seating.hasFreeSeat) return;
    if (waiting.role !== 'waiting' || waiting.state.is !== 'occupied' || seating.seats.has(waiting.person.account))
      continue;
    const seat = seating.reserve(waiting.person, false);
    seat.profile = waiting.profile;
    const taking: SeatState = { is: 'taking', settled: seatSpectator(seating, clock, waiting, seat) };
    setState(seat, taking);
    setState(waiting, taking);
  }
}
