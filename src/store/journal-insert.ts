import { CompiledQuery, type Insertable } from 'kysely';
import type { Database, Tables } from './tables.js';

type Row = Insertable<Tables['journal']>;

const COLUMNS = ['world_id', 'seq', 'kind', 'bundle', 'checksum', 'data'] as const;
const MAX_ROWS = 64;

const statements = new Map<number, string>();

/**
 * Inserts journal rows with one statement for each count of rows, which is built and parsed once. Doing that anew
 * for every commit was most of the store's time with many worlds.
 */
export async function insertJournalRows(db: Database, rows: readonly Row[]): Promise<void> {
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
