import type { Caller } from '../accounts/caller.js';
import type { DemandPermit } from '../permissions.js';
import type { Place } from './worlds.js';

export function controls({ account }: Caller, { terms }: Place): boolean {
  return !!account && (!!account.admin || account.id === terms.owner);
}

/** Before the author's `permit` has its say. */
export function mayKill(caller: Caller, place: Place, openKill: boolean): boolean {
  return controls(caller, place) || (openKill && caller.account?.guest === false);
}

/** The ids of the public worlds that the caller's kill would end. */
export function killable(caller: Caller, places: readonly Place[], openKill: boolean, demand: DemandPermit): number[] {
  const own = places.filter((place) => place.terms.kind !== 'private' && mayKill(caller, place, openKill));
  const permitted = [...new Set(own.map(({ game }) => game))].filter((game) => {
    try {
      demand(caller, { action: 'kill', game });
      return true;
    } catch {
      return false;
    }
  });
  return own.filter(({ game }) => permitted.includes(game)).map((place) => place.describe().id);
}
