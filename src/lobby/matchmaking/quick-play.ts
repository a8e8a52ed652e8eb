import type { Schema } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import type { Failure } from '../../wire/messages/lobby.js';
import { LobbyError } from '../errors.js';

/** What quick play weighs of a world. */
export interface Candidate {
  readonly options: Payload;
  readonly isOpen: boolean;
  readonly hasFreeSeat: boolean;
  /** Whether the account has a seat here, or one is kept for it. */
  knows(account: number): boolean;
}

/** Of public worlds, oldest first: the one with this account's seat, or the oldest with a free one, or one to wait in. */
export function chooseWorld<World extends Candidate>(
  worlds: readonly World[],
  { max, overflow }: Schema['seats'],
  fits: (options: Payload) => boolean,
  account: number,
): World | undefined {
  const matching = worlds.filter(({ options }) => fits(options));
  // A world with one seat is someone's own, even while they are not in it.
  const shared = matching.filter(({ isOpen }) => isOpen && max > 1);
  return (
    matching.find((world) => world.knows(account)) ??
    shared.find(({ hasFreeSeat }) => hasFreeSeat) ??
    (overflow === 'spectate' ? shared.at(0) : undefined)
  );
}

export function requireMayStart({ cannotStart }: { readonly cannotStart?: Failure }): void {
  if (cannotStart) throw new LobbyError(cannotStart.code, cannotStart.message);
}
