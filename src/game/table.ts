import { audienceIn } from './audience.js';
import { Grid } from './grid.js';
import {
  type Column,
  dataOf,
  oldestFirst,
  pointOf,
  RowData,
  type RowHandle,
  type RowHome,
  TableLayout,
} from './row.js';
import type { Box, TableSchema } from './schema.js';
import { boxShape, circleShape, type Shape, segment, touches } from './shape.js';
import { emptySpan } from './squares.js';
import { copyValue } from './values.js';

/** What a table needs of its world. */
export interface TableHome {
  readonly space: Box | undefined;
  /** True while a rule that may only read is running. */
  readonly readOnly: boolean;
  /** Hears of every change, and throws when none is allowed. */
  touch(row: RowData, column?: Column): void;
  /** Gives out the id of a new row, and throws when the world has no room for one. */
  nextId(seenByAll: boolean): number;
}

const handleOf = (row: RowData): RowHandle => row.handle;

/** The rows of one table in one world. Its public methods are the `Table` that rules see. */
export class RowTable implements RowHome {
  readonly layout: TableLayout;
  readonly rows = new Map<number, RowData>();
  private made = 0;
  private readonly keyed = new Map<unknown, RowData>();
  private readonly owned = new Map<unknown, RowData[]>();
  /** Made by the first query, so a table that is never queried pays for no index. */
  private grid: Grid<RowData> | undefined;
  private moved: RowData[] = [];

  constructor(
    schema: TableSchema,
    private readonly home: TableHome,
  ) {
    this.layout = TableLayout.of(schema);
  }

  get size(): number {
    return this.rows.size;
  }

  [Symbol.iterator](): Iterator<RowHandle> {
    const rows = this.rows.values();
    const newest = this.made;
    return {
      next(): IteratorResult<RowHandle> {
        const row: RowData | undefined = rows.next().value;
        return row && row.order <= newest ? { done: false, value: row.handle } : { done: true, value: undefined };
      },
    };
  }

  add(given: unknown): RowHandle {
    const { layout } = this;
    const values = Object.values(layout.check(given));
    if (layout.key) this.demandFreeKey(values[layout.key.index]);
    const seenByAll = audienceIn(layout, values, layout.schema.visibleTo) === 'all';
    return this.insert(this.home.nextId(seenByAll), values).handle;
  }

  /** Adds a row whose id and values are already settled. */
  insert(id: number, values: unknown[]): RowData {
    const row = new RowData(this, id, ++this.made, values);
    this.home.touch(row);
    this.rows.set(id, row);
    this.index(row);
    this.noteMove(row);
    return row;
  }

  remove(handle: unknown): void {
    const row = dataOf(handle);
    if (row?.home !== this) throw new TypeError(`${this.layout.schema.name}.remove needs a row of that table`);
    if (row.removed) return;
    this.home.touch(row);
    row.removed = true;
    this.rows.delete(row.id);
    this.unindex(row);
    this.grid?.remove(row);
  }

  clear(): void {
    for (const row of this.rows.values()) this.remove(row.handle);
  }

  has(handle: unknown): boolean {
    const row = dataOf(handle);
    return row?.home === this && !row.removed;
  }

  get(id: number): RowHandle | undefined {
    return this.rows.get(id)?.handle;
  }

  byKey(key: unknown): RowHandle | undefined {
    if (!this.layout.key) throw new TypeError(`${this.layout.schema.name} has no key. Add .key() to one of its fields`);
    return this.keyed.get(key)?.handle;
  }

  ownedBy(player: number): RowHandle[] {
    if (this.layout.roles.owner < 0) throw new TypeError(`${this.layout.schema.name} has no t.owner() field`);
    return this.rowsOf(player).map(handleOf);
  }

  rowsOf(player: number): readonly RowData[] {
    return this.owned.get(player) ?? [];
  }

  near(centre: unknown, radius: number): RowHandle[] {
    return this.touching(circleShape(pointOf(centre), radius));
  }

  within(box: Box): RowHandle[] {
    return this.touching(boxShape(pointOf(box), box));
  }

  along(from: unknown, to: unknown, radius = 0): { row: RowHandle; distance: number }[] {
    const { bounds, hits } = segment(pointOf(from), pointOf(to), radius);
    const nearby = this.currentGrid().find(bounds, () => true);
    return hits(nearby.sort(oldestFirst)).map(({ row, distance }) => ({ row: row.handle, distance }));
  }

  /** For the engine: the rows that touch a box or lie beyond the space next to it, and some others, in no set order. */
  around(box: Box): RowData[] {
    return this.currentGrid().find(boxShape(box, box), () => true);
  }

  write(row: RowData, column: Column, value: unknown): void {
    const live = !row.removed;
    if (live) this.home.touch(row, column);
    if (row.values[column.index] === value) return;
    const reindex = live && column.indexed;
    if (reindex) {
      if (column.spec.unique) this.demandFreeKey(value);
      this.unindex(row);
    }
    row.values[column.index] = value;
    if (reindex) this.index(row);
    if (column.shapes) {
      row.measure();
      this.noteMove(row);
    }
  }

  lend(row: RowData, column: Column): unknown {
    if (this.home.readOnly) return copyValue(row.values[column.index]);
    if (!row.removed) this.home.touch(row);
    return row.values[column.index];
  }

  /** Rebuilds the lookup by key, and throws if two rows share one. */
  checkKeys(): void {
    const { key } = this.layout;
    if (!key) return;
    this.keyed.clear();
    for (const row of this.rows.values()) {
      const value = row.values[key.index];
      this.demandFreeKey(value);
      if (value !== undefined) this.keyed.set(value, row);
    }
  }

  private demandFreeKey(value: unknown): void {
    if (!this.keyed.has(value)) return;
    const { schema, key } = this.layout;
    throw new Error(`${schema.name}.${key?.name} is a key, and another row already holds ${JSON.stringify(value)}`);
  }

  private index(row: RowData): void {
    const key = this.layout.key && row.values[this.layout.key.index];
    if (key !== undefined) this.keyed.set(key, row);
    if (row.owner === undefined) return;
    const rows = this.owned.get(row.owner) ?? [];
    this.owned.set(row.owner, rows);
    rows.splice(rows.findLastIndex((other) => other.order < row.order) + 1, 0, row);
  }

  private unindex(row: RowData): void {
    const key = this.layout.key && row.values[this.layout.key.index];
    if (this.keyed.get(key) === row) this.keyed.delete(key);
    const rows = this.owned.get(row.owner);
    rows?.splice(rows.indexOf(row), 1);
    if (rows?.length === 0) this.owned.delete(row.owner);
  }

  private noteMove(row: RowData): void {
    if (!this.grid || row.moved) return;
    row.moved = true;
    // Rows that come and go between two queries would otherwise pile up here.
    if (this.moved.push(row) > 2 * this.rows.size + 64) this.currentGrid();
  }

  private touching(area: Shape): RowHandle[] {
    const found = this.currentGrid().find(area, touches);
    return (found.length > 1 ? found.sort(oldestFirst) : found).map(handleOf);
  }

  private currentGrid(): Grid<RowData> {
    const { space } = this.home;
    if (!space || this.layout.roles.x < 0) {
      throw new TypeError(`${this.layout.schema.name} has no position to query. Give it t.x() and t.y()`);
    }
    if (!this.grid || this.rows.size > this.grid.capacity * 2) {
      this.grid = new Grid(space, Math.max(4, this.rows.size * 2));
      this.moved = [...this.rows.values()];
      for (const row of this.moved) row.span = emptySpan();
    }
    for (let row = this.moved.pop(); row; row = this.moved.pop()) {
      row.moved = false;
      if (!row.removed) this.grid.place(row);
    }
    return this.grid;
  }
}
