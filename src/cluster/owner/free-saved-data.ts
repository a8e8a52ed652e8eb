import { Refused, WORLD_GONE } from '../../host/protocol/messages.js';
import type { Claim } from '../../lobby/seats/saved-data-lock.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import { moved, unlessEnded } from '../errors.js';
import type { Lease } from '../membership/lease.js';
import type { WorldList } from '../remote/world-list.js';

/**
 * Has the world that holds an account's saved data for a game give it up, so that `world` can claim it. The database
 * names the holder, and counts the changes, so that of two worlds that ask at once one has to ask again.
 */
export async function freeSavedData(
  { store, list, lease }: { readonly store: Store; readonly list: WorldList; readonly lease: Lease },
  game: string,
  account: number,
  world: LocalWorldHandle,
): Promise<Claim> {
  /** A node that was frozen goes on from here when it wakes, and must then unseat nobody. */
  const requireOwnership = (): void => {
    if (world.ending) throw new Refused(WORLD_GONE);
    if (!lease.leftMs) throw moved();
  };
  const holder = await store.query('holderOfSaved', game, account);
  if (holder && holder.world !== world.id && (await list.find(holder.world))) {
    const question = (): [number] => {
      requireOwnership();
      return [account];
    };
    await list.ask(holder.world, 'release', question).catch(unlessEnded);
  }
  return () => {
    requireOwnership();
    return store.query('holdSaved', game, account, world.id as number, holder?.turn ?? 0);
  };
}
