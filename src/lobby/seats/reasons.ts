import type { Failure } from '../../wire/messages/lobby.js';
import { type Ending, isFault } from '../../world/journal/records.js';

// Why a session no longer has its seat.

export const LEFT: Failure = { code: 'left', message: 'You left the world' };
export const REPLACED: Failure = { code: 'replaced', message: 'Your seat was taken by a newer connection' };
export const LOST: Failure = { code: 'lost', message: 'The world was restarted without your seat' };
export const MOVED: Failure = { code: 'replaced', message: 'You took a seat in another world of this game' };
export const TRANSFERRED: Failure = { code: 'transferred', message: 'You have moved to another world' };

/** For the seats of a world that has ended. */
export function failureAfter({ cause, reason }: Ending): Failure {
  return { code: isFault(cause) ? 'crashed' : cause, message: reason };
}
