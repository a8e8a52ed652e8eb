import { LobbyError, notAuthenticated, unknownWorld } from '../../../lobby/errors.js';
import type { GatewayDeps } from '../../deps.js';
import type { TextSession } from '../session.js';

export type Tokens = (string | undefined)[];

export interface TextCommand {
  readonly summary: string;
  /** Returns the reply, or nothing for `ok`. */
  run(client: TextSession, args: Tokens, deps: GatewayDeps): unknown;
}

export function refuse(message: string): never {
  throw new LobbyError('text', message);
}

export const gameId = (token: string | undefined): string => token ?? refuse('A game id is required');

export function worldId(token: string | undefined): number {
  if (token === undefined) refuse('A world id is required');
  if (!/^(0|-?[1-9]\d*)$/.test(token)) refuse(`Invalid world id ${token}`);
  if (!Number.isSafeInteger(Number(token))) throw unknownWorld(token);
  return Number(token);
}

/** What every way into a world needs first. */
export async function requireReadyToPlay({ session, player }: TextSession): Promise<void> {
  if (!session.account) throw notAuthenticated();
  if (!(await player.awaitHandshake())) refuse('UDP handshake required');
}

export function accountId(token: string | undefined): number {
  if (token === undefined) refuse('An account id is required');
  return /^[1-9]\d{0,8}$/.test(token) ? Number(token) : refuse(`Invalid account id ${token}`);
}
