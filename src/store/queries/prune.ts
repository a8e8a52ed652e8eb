import { sql } from 'kysely';
import { pruneLevels } from '../journal/levels.js';
import { prunePlayerNames } from '../journal/player-names.js';
import { RECORD_BYTES, ROW_BYTES, storedBytes } from '../journal/stored-size.js';
import { type Database, isPostgres } from '../tables.js';
import { ROWS_AT_ONCE } from './bulk.js';
import { lockUpkeep } from './upkeep-lock.js';

/** How much one call prunes. On SQLite every commit waits for it, and on PostgreSQL none does. */
const STEP = { sqlite: { items: 16, bytes: 2 ** 20 }, postgres: { items: 128, bytes: 32 * 2 ** 20 } };

/** However little play is kept, a running world's failures are listed for this long. */
const FAILURES_MS = 3_600_000;
/** A deleted account's seats are freed at once, but a world that is paused or down gives its result later. */
const LAST_RATINGS_MS = 24 * 3_600_000;

/** Deletes a world's records below `seq` or, without one, the whole world. Returns about how many bytes that frees. */
async function expend(db: Database, world: number, seq: number | null): Promise<number> {
  let records = db.deleteFrom('journal').where('world_id', '=', world);
  const freed: { bytes: number }[] = [];
  if (seq !== null) {
    records = records.where('seq', '<', seq);
    await pruneLevels(db, world, seq);
  } else {
    // The world goes first. That waits for a commit which ends it, whose records are then deleted too.
    const row = db.deleteFrom('worlds').where('id', '=', world);
    freed.push(...(await row.returning(sql<number>`length(level)`.as('bytes')).execute()));
    await db.deleteFrom('rating_changes').where('world_id', '=', world).execute();
  }
  await prunePlayerNames(db, world, seq);
  const deleted = await records.returning(RECORD_BYTES.as('bytes')).execute();
  return freed.concat(deleted).reduce((sum, { bytes }) => sum + bytes + ROW_BYTES, 0);
}

/** Deletes the oldest of a world's changes of ratings, if it has more than can go with it. One that lasted has many. */
async function thinRatingChanges(db: Database, world: number): Promise<boolean> {
  const own = db.selectFrom('rating_changes').select('seq').where('world_id', '=', world);
  const last = await own.orderBy('seq').limit(1).offset(ROWS_AT_ONCE).executeTakeFirst();
  if (last) await db.deleteFrom('rating_changes').where('world_id', '=', world).where('seq', '<=', last.seq).execute();
  return !!last;
}

/** Returns whether there may be more. */
async function pruneByAge(db: Database, before: number): Promise<boolean> {
  const failures = db
    .selectFrom('failures')
    .select('id')
    .where('last_at', '<', Math.min(before, Date.now() - FAILURES_MS));
  const ratings = db
    .selectFrom('last_ratings')
    .select('account_id')
    .where('deleted_at', '<', Date.now() - LAST_RATINGS_MS);
  const results = [
    await db.deleteFrom('failures').where('id', 'in', failures.limit(ROWS_AT_ONCE)).executeTakeFirst(),
    await db.deleteFrom('last_ratings').where('account_id', 'in', ratings.limit(ROWS_AT_ONCE)).executeTakeFirst(),
  ];
  return results.some(({ numDeletedRows }) => numDeletedRows >= ROWS_AT_ONCE);
}

export const pruneWrites = {
  /** Deletes some of what has been expendable since before `before`, or longest while the store is above `maxBytes`. */
  async prune(db: Database, before: number, maxBytes: number): Promise<{ more: boolean }> {
    const step = isPostgres(db) ? STEP.postgres : STEP.sqlite;
    await lockUpkeep(db);
    if (await pruneByAge(db, before)) return { more: true };
    const oldest = await db.selectFrom('expendable').selectAll().orderBy('id').limit(step.items).forUpdate().execute();
    let excess: number | undefined;
    let freedInAll = 0;
    for (const { id, world_id, before_seq, since } of oldest) {
      if (since > before) {
        // What was freed is an estimate, so the next call measures again.
        if (excess !== undefined && excess <= 0) return { more: true };
        excess ??= (await storedBytes(db)) - maxBytes;
        if (excess <= 0) return { more: false };
      }
      if (before_seq === null && (await thinRatingChanges(db, world_id))) return { more: true };
      const freed = await expend(db, world_id, before_seq);
      if (excess !== undefined) excess -= freed;
      await db.deleteFrom('expendable').where('id', '=', id).execute();
      freedInAll += freed;
      if (freedInAll >= step.bytes) return { more: true };
    }
    return { more: oldest.length === step.items };
  },
};
