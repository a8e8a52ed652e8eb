import type { Database } from '../tables.js';
import { inChunks } from './bulk.js';

export const queuePlaceWrites = {
  /** Gives an account a place, and returns how long it has waited if it had one in this line within `holdMs`. */
  async takeQueuePlace(db: Database, account: number, line: string, holdMs: number): Promise<number> {
    const now = Date.now();
    const kept = await db
      .selectFrom('queue_places')
      .select('since')
      .where('account_id', '=', account)
      .where('line', '=', line)
      .where('seen_at', '>', now - holdMs)
      .executeTakeFirst();
    const place = { line, since: Math.min(now, kept?.since ?? now), seen_at: now };
    await db
      .insertInto('queue_places')
      .values({ account_id: account, ...place })
      .onConflict((conflict) => conflict.column('account_id').doUpdateSet(place))
      .execute();
    return now - place.since;
  },

  /** For one whose connection has gone. Their place is held from now. */
  async holdQueuePlace(db: Database, account: number, waitedMs: number): Promise<void> {
    const now = Date.now();
    await db
      .updateTable('queue_places')
      .set({ since: now - waitedMs, seen_at: now })
      .where('account_id', '=', account)
      .execute();
  },

  /** Notes that these accounts still wait, and deletes the places that nobody has come back to. */
  async renewQueuePlaces(db: Database, accounts: number[], holdMs: number): Promise<void> {
    const now = Date.now();
    await inChunks(accounts, (some) =>
      db.updateTable('queue_places').set({ seen_at: now }).where('account_id', 'in', some).execute(),
    );
    await db
      .deleteFrom('queue_places')
      .where('seen_at', '<=', now - holdMs)
      .execute();
  },

  async dropQueuePlace(db: Database, account: number): Promise<void> {
    await db.deleteFrom('queue_places').where('account_id', '=', account).execute();
  },
};
