import { LobbyError } from '../lobby/errors.js';

/** The stream to the node broke, or the node lost the world, before the answer came. */
export const unreachable = (): LobbyError =>
  new LobbyError('unavailable', 'A node of the cluster did not answer, so this may or may not have been done');

/** The node that was asked is not the one to ask, or no longer. */
export const moved = (): LobbyError => new LobbyError('moved', 'The world is moving to another node');

export const codeOf = (error: unknown): string | undefined => (error instanceof LobbyError ? error.code : undefined);

/** Catches the failure of a question that the end of its world makes needless. */
export function unlessEnded(error: unknown): undefined {
  if (codeOf(error) !== 'unknown-world') throw error;
}
