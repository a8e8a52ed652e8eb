import { audienceIn } from '../schema/audience.js';
import { hashNumber, hashValue } from '../schema/hash.js';
import type { Box, Schema } from '../schema/schema.js';
import { Bag } from './bag.js';
import { Grid } from './grid.js';
import { type Column, type RowData, type TableLayout, WHOLE_ROW } from './row.js';
import type { RowIds } from './row-ids.js';
import { RowTable, type TableParent } from './table.js';

const READ_ONLY =
  'A view, a resource or a late callback may read the world, but not change it. To act later, use world.timers or world.call';

export const MAX_ROWS = 250_000;

function hashOf(row: RowData): number {
  const { layout } = row.parent;
  const { others, numbers, at } = row;
  if (row.touched & layout.othersBits) {
    row.othersHash = hashNumber(0, row.id);
    for (const { index, check, mutable, bit } of layout.otherColumns) {
      if (mutable && row.touched & bit) others[index] = check(others[index]);
      row.othersHash = hashValue(row.othersHash, others[index]);
    }
  }
  let hash = row.othersHash;
  for (let i = 0; i < layout.stride; i++) hash = hashNumber(hash, numbers[at + i]);
  return hash;
}

/** The tables of one world, and the record of which rows have changed. */
export class TableSet implements TableParent {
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
  private readonly touched = new Bag<RowData>();
  private readonly changed = new Bag<RowData>();

  constructor(
    schema: Schema,
    readonly ids: RowIds,
  ) {
    this.space = schema.space;
    this.tables = schema.tables.map((table) => new RowTable(table, this, Grid));
  }

  /** Without the one row of the globals. */
  get rows(): number {
    let rows = -1;
    for (const table of this.tables) rows += table.size;
    return rows;
  }

  requireWritable(): void {
    if (this.readOnly) throw new Error(READ_ONLY);
  }

  assign(row: RowData, column: Column): void {
    this.requireWritable();
    this.onWrite?.(row, column);
  }

  touch(row: RowData, bits: number): void {
    this.requireWritable();
    if (!row.touched) this.touched.push(row);
    row.touched |= bits;
  }

  nextId(layout: TableLayout, values: unknown[]): number {
    this.requireWritable();
    if (this.rows >= MAX_ROWS)
      throw new RangeError(`A world holds at most ${MAX_ROWS} rows. Remove some before adding more`);
    return this.ids.next(audienceIn(layout, values, layout.schema.visibleTo) === 'all');
  }

  /**
   * Takes in what a step did. Lists, maps and records may have been changed in place, so those of a touched row are
   * checked and copied, which also parts any that two rows had come to share.
   */
  settle(): void {
    for (let row = this.touched.pop(); row; row = this.touched.pop()) {
      const hash = row.removed ? 0 : hashOf(row);
      this.hash = (this.hash - row.hash + hash) | 0;
      row.hash = hash;
      this.markChanged(row, row.touched);
      row.touched = 0;
      this.onSettle?.(row);
    }
  }

  markChanged(row: RowData, bits = WHOLE_ROW): void {
    if (!row.changed) this.changed.push(row);
    row.changed |= bits;
  }

  /** Shows each row that was added, changed or removed since the last call, with the bits of what changed. */
  takeChanged(taker: { take(row: RowData, bits: number): void }): void {
    for (let row = this.changed.pop(); row; row = this.changed.pop()) {
      const bits = row.changed;
      row.changed = 0;
      taker.take(row, bits);
    }
  }
}
