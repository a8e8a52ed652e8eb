import { savedName } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import { decodeStored, encodeStored } from '../../world/journal/records.js';
import type { SavedDataLock } from './saved-data-lock.js';

/**
 * Changes an account's saved data in the world here that has it, or else in the store. In a cluster, it returns false
 * and changes nothing if a world has taken the data since its holder had this `turn`.
 */
export function changeSavedHere(
  { supervisor: { pool, deps }, savedData }: { supervisor: Supervisor; savedData: SavedDataLock },
  { bundle, schema }: GameFacts,
  account: number,
  changes: Payload,
  turn?: number,
): Promise<boolean> {
  const name = savedName(schema);
  return savedData.change(name, account, changes, async () => {
    const stored = await deps.store.query('saved', name, account);
    const host = pool.pick();
    await pool.load(host, bundle);
    const record = await host.ask('mergeSaved', { bundle, stored: stored && decodeStored<Payload>(stored), changes });
    return deps.store.query('setSaved', name, account, encodeStored(record), turn);
  });
}
