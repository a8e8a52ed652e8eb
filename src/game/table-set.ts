import { hashValue } from './hash.js';
import type { Column, RowData } from './row.js';
import type { RowIds } from './row-ids.js';
import type { Box, Schema } from './schema.js';
import { RowTable, type TableHome } from './table.js';

export const MAX_ROWS = 250_000;

/** The tables of one world, and the record of which rows have changed. */
export class TableSet<Ids extends Pick<RowIds, 'next'> = RowIds> implements TableHome {
  readonly space: Box | undefined;
  /** In the schema's order, so the globals come first. */
  readonly tables: readonly RowTable[];
  readOnly = false;
  /** The sum of the rows' hashes, which a change updates without a look at the other rows. */
  hash = 0;
  /** Hears of each assignment to a field. */
  onWrite: ((row: RowData, column: Column) => void) | undefined;
  /** Hears of each row that a step touched, when the step is over. */
  onSettle: ((row: RowData) => void) | undefined;
  private quiet = false;
  private touched: RowData[] = [];
  private changed: RowData[] = [];

  constructor(
    schema: Schema,
    readonly ids: Ids,
  ) {
    this.space = schema.space;
    this.tables = schema.tables.map((table) => new RowTable(table, this));
  }

  demandWritable(): void {
    if (this.readOnly) throw new Error('A view or a resource may read the world, but not change it');
  }

  touch(row: RowData, column?: Column): void {
    this.demandWritable();
    if (column) this.onWrite?.(row, column);
    if (row.touched || this.quiet) return;
    row.touched = true;
    this.touched.push(row);
  }

  /** Makes changes that are not recorded as such. */
  quietly(change: () => void): void {
    this.quiet = true;
    try {
      change();
    } finally {
      this.quiet = false;
    }
  }

  nextId(seenByAll: boolean): number {
    this.demandWritable();
    let rows = -1;
    for (const table of this.tables) rows += table.size;
    if (rows >= MAX_ROWS)
      throw new RangeError(`A world holds at most ${MAX_ROWS} rows. Remove some before adding more`);
    return this.ids.next(seenByAll);
  }

  /**
   * Takes in what a step did. Lists, maps and records may have been changed in place, so those of a touched row are
   * checked and copied, which also parts any that two rows had come to share.
   */
  settle(): void {
    for (let row = this.touched.pop(); row; row = this.touched.pop()) {
      row.touched = false;
      let hash = 0;
      if (!row.removed) {
        const { values } = row;
        for (const { index, check } of row.home.layout.mutableColumns) values[index] = check(values[index]);
        hash = hashValue(0, row.id);
        for (const value of values) hash = hashValue(hash, value);
      }
      this.hash = (this.hash - row.hash + hash) | 0;
      row.hash = hash;
      this.markChanged(row);
      this.onSettle?.(row);
    }
  }

  markChanged(row: RowData): void {
    if (row.changed) return;
    row.changed = true;
    this.changed.push(row);
  }

  /** The rows that were added, changed or removed since the last call. */
  takeChanged(): RowData[] {
    const { changed } = this;
    this.changed = [];
    for (const row of changed) row.changed = false;
    return changed;
  }
}
