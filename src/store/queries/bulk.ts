import { type RawBuilder, sql } from 'kysely';

// Each statement is a round trip to PostgreSQL, so what many worlds write at once goes in a few statements.

/** Well below the number of values that a statement may bind. */
const ROWS_PER_STATEMENT = 500;
/** Small enough to be sent and stored well within a statement's time limit. */
const BYTES_PER_STATEMENT = 4 * 2 ** 20;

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
