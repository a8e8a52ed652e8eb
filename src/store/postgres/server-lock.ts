import { sql } from 'kysely';
import { StoreError } from '../errors.js';
import type { Database } from '../tables.js';
import { codeOf } from './connection.js';

/** "tick", as the key of an advisory lock. */
const KEY = 0x7469636b;
/** How long a start waits for the session of a server that has just died to end. */
const WAIT_MS = 2000;
const CHECK_EVERY_MS = 500;
const NOT_AVAILABLE = '55P03';

/** Takes the database for the session of `db`: alone, or `shared` with the other nodes of a cluster. */
export async function takeServerLock(db: Database, shared: boolean): Promise<void> {
  const lock = sql.raw(shared ? 'pg_advisory_lock_shared' : 'pg_advisory_lock');
  try {
    await sql`with waiting as (select set_config('lock_timeout', ${String(WAIT_MS)}, true))
      select ${lock}(${sql.lit(KEY)}) from waiting`.execute(db);
  } catch (error) {
    if (codeOf(error) !== NOT_AVAILABLE) throw error;
    throw new StoreError('another server has it open. Stop that one, or use another database');
  }
}

/**
 * Holds the lock on the session of `db`, and on each that replaces it. It gives up once `writer` is gone from the
 * table, since another server has then had the database. The result stops it.
 */
export function keepServerLock(db: Database, shared: boolean, writer: string): () => void {
  const lock = sql.raw(shared ? 'pg_try_advisory_lock_shared' : 'pg_try_advisory_lock');
  // A session may take a lock that it has, so one statement both finds a lost connection and locks the new one.
  const again = sql`select ${lock}(${sql.lit(KEY)}) from writers where id = ${writer}`;
  let busy = false;
  const timer = setInterval(async () => {
    if (busy) return;
    busy = true;
    await again.execute(db).catch(() => {});
    busy = false;
  }, CHECK_EVERY_MS);
  return () => clearInterval(timer);
}
