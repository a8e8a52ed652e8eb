import type { Seat, SeatState } from '../sessions/session.js';

export function cancelTimerOf({ state }: Seat): void {
  if ('cancelTimer' in state) state.cancelTimer();
}

/** The timer of the state before is cancelled. */
export function setState(seat: Seat, state: SeatState): void {
  cancelTimerOf(seat);
  seat.state = state;
}
