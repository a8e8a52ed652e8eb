import { LobbyError } from '../lobby/errors.js';

/** The link broke before the answer came, so the question may or may not have been acted on. */
export const unreachable = (): LobbyError => new LobbyError('unavailable', 'A node of the cluster does not answer');

/** The node that was asked is not the one to ask, or no longer. */
export const moved = (): LobbyError => new LobbyError('moved', 'The world is moving to another node');

export const codeOf = (error: unknown): string | undefined => (error instanceof LobbyError ? error.code : undefined);
