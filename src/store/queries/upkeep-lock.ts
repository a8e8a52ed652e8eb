import { sql } from 'kysely';
import { type Database, isPostgres } from '../tables.js';

/** "keep", as the key of an advisory lock. */
const KEY = 0x6b656570;

/** Keeps other nodes from pruning, folding the log or counting ranks until the commit. No journal waits for it. */
export async function lockUpkeep(db: Database): Promise<void> {
  if (isPostgres(db)) await sql`select pg_advisory_xact_lock(${sql.lit(KEY)})`.execute(db);
}
