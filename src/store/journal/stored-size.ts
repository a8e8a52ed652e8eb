import { type RawBuilder, sql } from 'kysely';
import { type Database, isPostgres } from '../tables.js';

/** About what a row takes in PostgreSQL beside its data, with its index entry. */
export const ROW_BYTES = 128;
/** Written out, not bound, so that the index of snapshots is used. */
export const IS_SNAPSHOT = sql<boolean>`kind <> 'steps'`;
/** The bytes of a row of the journal, apart from those that every row has. */
export const RECORD_BYTES = sql<number>`length(data) + coalesce(length(entries), 0)`;
/** How much of a table is read to estimate the whole. */
const SAMPLE_BYTES = 4 * 2 ** 20;

/** PostgreSQL's files do not shrink when rows are deleted, so the live rows are counted: in a large table, a sample. */
async function liveBytes(db: Database, table: string, size: RawBuilder<number>): Promise<number> {
  const file = await sql<{ bytes: number }>`select pg_relation_size(${sql.lit(table)}) as bytes`.execute(db);
  const share = Math.min(1, SAMPLE_BYTES / file.rows[0].bytes);
  const { rows } = await sql<{ bytes: number | null }>`
    select sum(${size} + ${ROW_BYTES}) as bytes
    from ${sql.table(table)} tablesample system (${share * 100})`.execute(db);
  return (rows[0].bytes ?? 0) / share;
}

/** The size that retention holds to its limit. */
export async function storedBytes(db: Database): Promise<number> {
  if (isPostgres(db))
    return (await liveBytes(db, 'journal', RECORD_BYTES)) + (await liveBytes(db, 'worlds', sql`length(level)`));
  const { rows } = await sql<{ bytes: number }>`select (page_count - freelist_count) * page_size as bytes
    from pragma_page_count, pragma_freelist_count, pragma_page_size`.execute(db);
  return rows[0].bytes;
}
