import { Refused } from '../host/messages.js';
import { StoreError } from '../store/store.js';
import { HostLost } from '../supervisor/host-link.js';
import type { Failure } from '../wire/lobby-messages.js';
import type { Log } from '../wire/log.js';

/** A command that was turned down. Programs go by the `code`. The text protocol sends the message as it is. */
export class LobbyError extends Error implements Failure {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export const denied = (): LobbyError => new LobbyError('permission-denied', 'Permission denied');
export const notAuthenticated = (): LobbyError => new LobbyError('not-authenticated', 'Not authenticated');
export const notInAWorld = (): LobbyError => new LobbyError('not-in-a-world', 'Not in a world');
export const joinRefused = (reason: string): LobbyError => new LobbyError('join-refused', `Join refused ${reason}`);
export const seatsClosed = (): LobbyError => joinRefused('Seats are closed');
export const unknownWorld = (id: unknown): LobbyError => new LobbyError('unknown-world', `Unknown world id ${id}`);

/** What a client is told of an error. One that nobody foresaw is logged, and the client hears only that there was one. */
export function failureOf(error: unknown, log: Log): Failure {
  if (error instanceof LobbyError) return { code: error.code, message: error.message };
  if (error instanceof StoreError)
    return { code: 'storage', message: `The server cannot use its storage: ${error.message}` };
  if (error instanceof Refused)
    return { code: error.refusal.cause === 'storage' ? 'storage' : 'game-failed', message: error.message };
  if (error instanceof HostLost) return { code: 'game-failed', message: error.message };
  log.error('A command failed', (error as Error)?.stack);
  return { code: 'internal', message: 'Internal error' };
}
