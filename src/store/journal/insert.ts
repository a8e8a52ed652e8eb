import { CompiledQuery, type Insertable } from 'kysely';
import { inChunks } from '../queries/bulk.js';
import { type Database, isPostgres, type Tables } from '../tables.js';

type Row = Insertable<Tables['journal']>;

const COLUMNS = ['world_id', 'seq', 'kind', 'bundle', 'checksum', 'data'] as const;
const MAX_ROWS = 64;

const statements = new Map<number, string>();

/**
 * Inserts journal rows. SQLite has one statement for each count of rows, which is built and parsed once: doing that
 * anew for every commit was most of the store's time with many worlds. On PostgreSQL, round trips cost more.
 */
export async function insertJournalRows(db: Database, rows: readonly Row[]): Promise<void> {
  if (isPostgres(db)) {
    const insert = (chunk: Row[]): Promise<unknown> => db.insertInto('journal').values(chunk).execute();
    return inChunks(rows, insert, ({ data }) => data.length);
  }
  for (let from = 0; from < rows.length; from += MAX_ROWS) {
    const chunk = rows.slice(from, from + MAX_ROWS);
    let statement = statements.get(chunk.length);
    if (!statement) {
      const ordered = chunk.map((row) => Object.fromEntries(COLUMNS.map((name) => [name, row[name]])) as Row);
      statement = db.insertInto('journal').values(ordered).compile().sql;
      statements.set(chunk.length, statement);
    }
    const values: unknown[] = [];
    for (const row of chunk) values.push(row.world_id, row.seq, row.kind, row.bundle, row.checksum, row.data);
    await db.executeQuery(CompiledQuery.raw(statement, values));
  }
}
