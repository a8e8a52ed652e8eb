import { CompiledQuery, type RawBuilder, type SqliteDatabase, sql } from 'kysely';
import type { Database } from '../tables.js';

// Each statement is a round trip to PostgreSQL, so what many worlds write at once goes in a few statements.

/** Well below the number of values that a statement may bind. */
const ROWS_PER_STATEMENT = 500;
/** Small enough to be sent and stored well within a statement's time limit. */
const BYTES_PER_STATEMENT = 4 * 2 ** 20;
/** How many rows one step of a long deletion takes. On SQLite every commit waits for it. */
export const ROWS_AT_ONCE = 500;

export async function inChunks<Row>(
  rows: readonly Row[],
  run: (chunk: Row[]) => Promise<unknown>,
  bytesOf: (row: Row) => number = () => 0,
): Promise<void> {
  for (let from = 0; from < rows.length; ) {
    const last = Math.min(rows.length, from + ROWS_PER_STATEMENT);
    let to = from;
    for (let bytes = 0; to < last && bytes < BYTES_PER_STATEMENT; to++) bytes += bytesOf(rows[to]);
    await run(rows.slice(from, to));
    from = to;
  }
}

/** Rows of whole numbers and text as a table, whose columns both databases name `column1`, `column2` and so on. */
export function valuesOf(rows: readonly (readonly (number | string)[])[]): RawBuilder<unknown> {
  const typed = (value: number | string): unknown =>
    typeof value === 'number' ? sql`cast(${value} as bigint)` : value;
  return sql`(values ${sql.join(rows.map((row) => sql`(${sql.join(row.map(typed))})`))})`;
}

const sizeOf = (row: readonly unknown[]): number =>
  row.reduce((sum: number, value) => sum + (value instanceof Uint8Array ? value.length : 0), 0);

/** SQLite's adapter, which gives a transaction a way past Kysely's layers. */
export interface DirectAdapter {
  readonly direct: SqliteDatabase;
}

/**
 * Runs a statement whose text has a list of rows as `values`, and returns the rows that it gives. It is for what most
 * commits do, where Kysely took most of the store's time. SQLite gets one row at a time, so that it parses the statement
 * only once.
 */
export async function runOnRows<Result>(
  db: Database,
  textOf: (values: string) => string,
  rows: readonly (readonly unknown[])[],
): Promise<Result[]> {
  const results: unknown[] = [];
  if (!rows.length) return [];
  const { direct } = db.getExecutor().adapter as Partial<DirectAdapter>;
  if (direct) {
    const statement = direct.prepare(textOf(`(?${',?'.repeat(rows[0].length - 1)})`));
    for (const row of rows) {
      if (statement.reader) results.push(...statement.all(row));
      else statement.run(row);
    }
    return results as Result[];
  }
  const marks = (row: readonly unknown[], i: number): string => `(${row.map((_, j) => `$${i * row.length + j + 1}`)})`;
  const run = async (chunk: (readonly unknown[])[]): Promise<void> => {
    results.push(...(await db.executeQuery(CompiledQuery.raw(textOf(chunk.map(marks).join()), chunk.flat()))).rows);
  };
  await inChunks(rows, run, sizeOf);
  return results as Result[];
}
