import { audienceIn } from '../schema/audience.js';
import { hashNumber, hashValue } from '../schema/hash.js';
import type { Box, Schema } from '../schema/schema.js';
import { Bag } from './bag.js';
import { type Column, type RowData, type TableLayout, WHOLE_ROW } from './row.js';
import type { RowIds } from './row-ids.js';
import type { TableParent } from './table.js';
import { TouchedRows } from './touched-rows.js';
import type { UndoLog } from './undo-log.js';
import { WorldTable } from './world-table.js';

const READ_ONLY =
  'A view, a resource or a late callback may read the world, but not change it. To act later, use world.timers or world.call';

export const MAX_ROWS = 250_000;

function hashOf(row: RowData): number {
  const { layout } = row.parent;
  const { others, numbers, at } = row;
  if (row.touched & layout.othersBits) {
    row.othersHash = hashNumber(0, row.id);
    for (const { index } of layout.otherColumns) row.othersHash = hashValue(row.othersHash, others[index]);
  }
  let hash = row.othersHash;
  for (let i = 0; i < layout.stride; i++) hash = hashNumber(hash, numbers[at + i]);
  return hash;
}

/** The tables of one world, and the record of which rows have changed. */
export class TableSet implements TableParent {
  readonly space: Box | undefined;
  /** In the schema's order, so the globals come first. */
  readonly tables: readonly WorldTable[];
  readOnly = false;
  /** How many rows the running rule may take the world to. */
  maxRows = MAX_ROWS;
  /** The sum of the rows' hashes, which a change updates without a look at the other rows. */
  hash = 0;
  /** Hears of each assignment to a field. */
  onWrite: ((row: RowData, column: Column) => void) | undefined;
  /** Hears of each row that a step touched, when the step is over. */
  onSettle: ((row: RowData) => void) | undefined;
  /** The same, in the order of their first touch, so that new rows come oldest first. A row can come twice. */
  onChange: ((row: RowData) => void) | undefined;
  readonly touched: TouchedRows;
  private readonly changed = new Bag<RowData>();

  constructor(
    schema: Schema,
    readonly ids: RowIds,
    undo: UndoLog,
  ) {
    this.touched = new TouchedRows(undo);
    this.space = schema.space;
    this.tables = schema.tables.map((table) => new WorldTable(table, this, undo));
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
    this.touched.note(row, bits);
  }

  nextId(layout: TableLayout, values: unknown[]): number {
    this.requireWritable();
    if (this.rows >= this.maxRows)
      throw new RangeError(`A world holds at most ${this.maxRows} rows. Remove some before adding more`);
    return this.ids.next(audienceIn(layout, values, layout.schema.visibleTo) === 'all');
  }

  /** Takes in what a step did. If a list, a map or a record no longer fits, it throws while that can still be undone. */
  settle(): void {
    const { touched } = this;
    touched.copyLent();
    if (this.onChange) touched.showAll(this.onChange);
    for (let row = touched.take(); row; row = touched.take()) {
      if (row.removed) (row.parent as WorldTable).forget(row);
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
