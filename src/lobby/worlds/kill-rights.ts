import type { Caller } from '../accounts/caller.js';
import type { RequirePermit } from '../permissions.js';
import type { WorldEntry } from './worlds.js';

export function controls({ account }: Caller, { config }: WorldEntry): boolean {
  return !!account && (!!account.admin || account.id === config.owner);
}

/** Before the author's `permit` has its say. */
export function mayKill(caller: Caller, entry: WorldEntry, openKill: boolean): boolean {
  if (entry.isLasting) return !!caller.account?.admin;
  return controls(caller, entry) || (openKill && caller.account?.guest === false);
}

/** The ids of the public worlds that the caller's kill would end. */
export function killable(
  caller: Caller,
  worlds: readonly WorldEntry[],
  openKill: boolean,
  requirePermit: RequirePermit,
): number[] {
  const own = worlds.filter((entry) => entry.config.kind !== 'private' && mayKill(caller, entry, openKill));
  const permitted = [...new Set(own.map(({ game }) => game))].filter((game) => {
    try {
      requirePermit(caller, { action: 'kill', game });
      return true;
    } catch {
      return false;
    }
  });
  return own.filter(({ game }) => permitted.includes(game)).map((entry) => entry.describe().id);
}
