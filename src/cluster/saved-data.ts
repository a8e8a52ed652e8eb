import type { Store } from '../store/store.js';
import { codeOf } from './errors.js';
import type { WorldList } from './world-list.js';

/**
 * Makes a world the one in the cluster that has an account's saved data for a game. The database names the holder, and
 * counts the changes, so that of two worlds that ask at once one has to ask again.
 */
export async function holdSavedData(
  { store, list }: { readonly store: Store; readonly list: WorldList },
  game: string,
  account: number,
  world: number,
): Promise<void> {
  for (;;) {
    const holder = await store.query('holderOfSaved', game, account);
    if (holder && holder.world !== world && (await list.find(holder.world))) {
      await list
        .ask(holder.world, 'release', () => [account])
        .catch((error) => codeOf(error) === 'unknown-world' || Promise.reject(error));
    }
    if (await store.query('holdSaved', game, account, world, holder?.turn ?? 0)) return;
  }
}
