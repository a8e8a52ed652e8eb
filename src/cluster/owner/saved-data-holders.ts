import type { Payload } from '../../game/schema/values.js';
import { Refused, WORLD_GONE } from '../../host/protocol/messages.js';
import type { Claim, ClusterHolders } from '../../lobby/seats/saved-data-lock.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import { moved, unlessEnded } from '../errors.js';
import type { Lease } from '../membership/lease.js';
import type { WorldList } from '../remote/world-list.js';

interface HoldersDeps {
  readonly store: Store;
  readonly list: WorldList;
  readonly lease: Lease;
}

/**
 * Has the world that holds an account's saved data for a game give it up, so that `world` can claim it. The database
 * names the holder, and counts the changes, so that of two worlds that ask at once one has to ask again.
 */
async function freeSavedData(
  { store, list, lease }: HoldersDeps,
  game: string,
  account: number,
  world: LocalWorldHandle,
  isArriving?: boolean,
): Promise<Claim> {
  /** A node that was frozen goes on from here when it wakes, and must then unseat nobody. */
  const requireOwnership = (): void => {
    if (world.ending) throw new Refused(WORLD_GONE);
    if (!lease.leftMs) throw moved();
  };
  const holder = await store.query('holderOfSaved', game, account);
  if (holder && holder.world !== world.id && (await list.find(holder.world))) {
    const question = (): [number, boolean?] => {
      requireOwnership();
      return [account, isArriving];
    };
    await list.ask(holder.world, 'release', question).catch(unlessEnded);
  }
  return () => {
    requireOwnership();
    return store.query('holdSaved', game, account, world.id as number, holder?.turn ?? 0);
  };
}

export function clusterHolders(deps: HoldersDeps): ClusterHolders {
  return {
    free: (...wanted) => freeSavedData(deps, ...wanted),
    async afterLeaving(game, account, world) {
      const other = deps.list
        .knowing(account)
        .find(
          ({ id, accounts, summary }) =>
            accounts.get(account) === 'seated' && (summary.savedAs ?? summary.info.game) === game && id !== world.id,
        );
      const saved = other && (await deps.list.ask(other.id, 'request', () => ['rehearseLeave', { account }]));
      return (saved as Payload | null) ?? undefined;
    },
  };
}
