import { messageOf } from '../base/errors.js';
import { Refused } from '../host/protocol/messages.js';
import { HostLost } from './hosts/host-client.js';

/** Code that cannot be served. The message says which, and why. */
export class GameError extends Error {
  constructor(
    message: string,
    readonly detail?: string,
  ) {
    super(message);
  }
}

/** Code that loads, but that a running world cannot move to. */
export class UpgradeError extends GameError {
  constructor(
    message: string,
    detail: string | undefined,
    readonly game: string,
  ) {
    super(message, detail);
  }
}

export function gameError(what: string, error: unknown): GameError {
  const detail = error instanceof Refused ? error.refusal.detail : error instanceof HostLost ? error.detail : undefined;
  return new GameError(`${what}: ${messageOf(error)}`, detail);
}
