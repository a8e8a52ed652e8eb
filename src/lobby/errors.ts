import type { Log } from '../base/log.js';
import type { QueueBound } from '../base/serial-queue.js';
import { type Refusal, Refused, SEATS_CLOSED } from '../host/protocol/messages.js';
import { StoreError } from '../store/store.js';
import { HostLost } from '../supervisor/hosts/host-client.js';
import type { Failure } from '../wire/messages/lobby.js';

/** A command that was turned down. Programs go by the `code`. The message is for people, and for the text protocol. */
export class LobbyError extends Error implements Failure {
  constructor(
    readonly code: string,
    message: string,
    /** The host's refusal that lies behind it. */
    readonly refusal?: Refusal,
  ) {
    super(message);
  }
}

export const denied = (): LobbyError => new LobbyError('permission-denied', 'Permission denied');
export const notAuthenticated = (): LobbyError => new LobbyError('not-authenticated', 'Not authenticated');
export const notInAWorld = (): LobbyError => new LobbyError('not-in-a-world', 'Not in a world');
export const joinRefused = (reason: string): LobbyError => new LobbyError('join-refused', `Join refused: ${reason}`);
/** The refusal of something that a full queue has no room for. */
export const tooMany = (what: string, max: number): LobbyError =>
  new LobbyError('busy', `Too many ${what}: the limit is ${max}`);
/** The bound of a queue whose refusal names `what` waits in it. */
export const waitingLimit = (what: string, max: number): QueueBound => ({
  max,
  refusal: () => tooMany(`${what} are waiting`, max),
});

export const overloaded = (reason: string): LobbyError => new LobbyError('busy', `${reason}. Try again later`);
export const seatsClosed = (message = SEATS_CLOSED.message): LobbyError => joinFailed({ ...SEATS_CLOSED, message });
/** The world went to sleep under a command, which can be given again once it is awake. */
export const asleep = (): LobbyError => new LobbyError('asleep', 'The world has just gone to sleep. Try again');
export const worldFull = (message = 'World is full'): LobbyError => new LobbyError('world-full', message);
export const unknownWorld = (id: unknown): LobbyError => new LobbyError('unknown-world', `Unknown world id ${id}`);

/** The text protocol has one form for every join that a world turns down, so only the code tells a fault apart. */
export function joinFailed(refusal: Refusal): LobbyError {
  const { code, message } = joinRefused(refusal.message);
  const { cause } = refusal;
  return new LobbyError(cause === 'error' ? 'game-failed' : cause === 'stopping' ? 'busy' : code, message, refusal);
}

/** What a client is told of an error. One that nobody foresaw is logged, and the client hears only that there was one. */
export function failureOf(error: unknown, log: Log): Failure {
  const refusal = error instanceof LobbyError || error instanceof Refused ? error.refusal : undefined;
  // An exception in `admit` or `load` stops no world, so nothing else logs it.
  if (refusal?.detail) log.error(`A game failed: ${refusal.message}`, refusal.detail);
  if (error instanceof LobbyError) return { code: error.code, message: error.message };
  if (error instanceof StoreError)
    return { code: 'storage', message: `The server cannot use its storage: ${error.message}` };
  if (refusal) {
    const { cause, message } = refusal;
    if (cause === 'stopping') return { code: 'busy', message };
    if (cause === 'stale') return { code: 'lost', message };
    return { code: cause === 'storage' || cause === 'finished' ? cause : 'game-failed', message };
  }
  if (error instanceof HostLost) return { code: 'game-failed', message: error.message };
  log.error('A command failed', (error as Error)?.stack);
  return { code: 'internal', message: 'Internal error' };
}
