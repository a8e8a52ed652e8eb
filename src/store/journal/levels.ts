import { hasMigration } from '../migrations/applied.js';
import type { Database } from '../tables.js';

/** The levels that reloads have given a world, oldest first. A database that is only read may be older than them. */
export async function levelChanges(db: Database, world: number): Promise<{ seq: number; level: Uint8Array }[]> {
  if (!(await hasMigration(db, '012-lasting'))) return [];
  return db.selectFrom('levels').select(['seq', 'level']).where('world_id', '=', world).orderBy('seq').execute();
}

/** The level of a world's snapshot `seq`. */
export async function levelAt(db: Database, world: number, seq: number): Promise<Uint8Array> {
  const changed =
    (await hasMigration(db, '012-lasting')) &&
    (await db
      .selectFrom('levels')
      .select('level')
      .where('world_id', '=', world)
      .where('seq', '<=', seq)
      .orderBy('seq', 'desc')
      .limit(1)
      .executeTakeFirst());
  return (changed || (await db.selectFrom('worlds').select('level').where('id', '=', world).executeTakeFirstOrThrow()))
    .level;
}

/** Follows the deletion of a world's records below `seq`. */
export async function pruneLevels(db: Database, world: number, seq: number): Promise<void> {
  const earlier = db.selectFrom('levels').select('seq').where('world_id', '=', world).where('seq', '<=', seq);
  await db
    .deleteFrom('levels')
    .where('world_id', '=', world)
    .where('seq', '<', earlier.orderBy('seq', 'desc').limit(1))
    .execute();
}
