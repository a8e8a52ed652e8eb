import { sql } from 'kysely';
import { prunePlayerNames } from '../journal/player-names.js';
import { ROW_BYTES, storedBytes } from '../journal/stored-size.js';
import { type Database, isPostgres } from '../tables.js';

/** How much one call prunes. On SQLite every commit waits for it, and on PostgreSQL none does. */
const STEP = { sqlite: 16, postgres: 128 };

/** However little play is kept, a running world's failures are listed for this long. */
const FAILURES_MS = 3_600_000;
/** A deleted account's seats are freed at once, but a world that is paused or down gives its result later. */
const LAST_RATINGS_MS = 24 * 3_600_000;

/** Deletes a world's records below `seq` or, without one, the whole world. Returns about how many bytes that frees. */
async function expend(db: Database, world: number, seq: number | null): Promise<number> {
  let records = db.deleteFrom('journal').where('world_id', '=', world);
  const freed: { bytes: number }[] = [];
  if (seq !== null) records = records.where('seq', '<', seq);
  else {
    // The world goes first. That waits for a commit which ends it, whose records are then deleted too.
    const row = db.deleteFrom('worlds').where('id', '=', world);
    freed.push(...(await row.returning(sql<number>`length(level)`.as('bytes')).execute()));
    await db.deleteFrom('rating_changes').where('world_id', '=', world).execute();
  }
  await prunePlayerNames(db, world, seq);
  const deleted = await records.returning(sql<number>`length(data)`.as('bytes')).execute();
  return freed.concat(deleted).reduce((sum, { bytes }) => sum + bytes + ROW_BYTES, 0);
}

export const pruneWrites = {
  /** Deletes some of what has been expendable since before `before`, or longest while the store is above `maxBytes`. */
  async prune(db: Database, before: number, maxBytes: number): Promise<{ more: boolean }> {
    const step = isPostgres(db) ? STEP.postgres : STEP.sqlite;
    await db
      .deleteFrom('failures')
      .where('last_at', '<', Math.min(before, Date.now() - FAILURES_MS))
      .execute();
    await db
      .deleteFrom('last_ratings')
      .where('deleted_at', '<', Date.now() - LAST_RATINGS_MS)
      .execute();
    const oldest = await db.selectFrom('expendable').selectAll().orderBy('id').limit(step).forUpdate().execute();
    let excess: number | undefined;
    for (const { id, world_id, before_seq, since } of oldest) {
      if (since > before) {
        // What was freed is an estimate, so the next call measures again.
        if (excess !== undefined && excess <= 0) return { more: true };
        excess ??= (await storedBytes(db)) - maxBytes;
        if (excess <= 0) return { more: false };
      }
      const freed = await expend(db, world_id, before_seq);
      if (excess !== undefined) excess -= freed;
      await db.deleteFrom('expendable').where('id', '=', id).execute();
    }
    return { more: oldest.length === step };
  },
};
