import type { FieldSpec, Role } from './field.js';
import type { GridItem } from './grid.js';
import type { Point, TableSchema } from './schema.js';
import { emptySpan, type Span } from './squares.js';
import { type Check, checkOf, copyValue, isMutable, type Payload, payloadCheck } from './values.js';

export interface Column {
  readonly index: number;
  readonly name: string;
  readonly spec: FieldSpec;
  readonly check: Check;
  readonly mutable: boolean;
  /** Whether the column is part of the row's position or extent. */
  readonly shapes: boolean;
  /** Whether the table keeps a lookup by this column. */
  readonly indexed: boolean;
}

/** What a row needs of the table that it is in. */
export interface RowHome {
  readonly layout: TableLayout;
  write(row: RowData, column: Column, value: unknown): void;
  /** Hands out a value that the rules may change in place. */
  lend(row: RowData, column: Column): unknown;
}

/** The engine's side of a row. Rules hold its `handle`. */
export class RowData implements GridItem {
  readonly handle: RowHandle;
  removed = false;
  /** Whether the row waits in its world's list of rows that the running rule touched. */
  touched = false;
  /** Whether the row waits for the next frame. */
  changed = false;
  /** Whether the row waits to be placed in its table's grid. */
  moved = false;
  /** The row's share of its world's state hash. */
  hash = 0;
  x = 0;
  y = 0;
  halfWidth = 0;
  halfHeight = 0;
  radius = 0;
  span: Span = emptySpan();

  constructor(
    readonly home: RowHome,
    readonly id: number,
    /** Rises with each row made, so it gives the order of iteration. */
    readonly order: number,
    readonly values: unknown[],
  ) {
    this.handle = new home.layout.Handle(this);
    this.measure();
  }

  /** Brings the row's shape up to date with its values. */
  measure(): void {
    const { x, y, radius, width, height } = this.home.layout.roles;
    if (x < 0) return;
    const values = this.values as number[];
    this.x = values[x];
    this.y = values[y];
    if (radius >= 0) this.radius = values[radius];
    if (width >= 0) this.halfWidth = values[width] / 2;
    if (height >= 0) this.halfHeight = values[height] / 2;
  }

  get owner(): number | undefined {
    const { owner } = this.home.layout.roles;
    return owner < 0 ? undefined : (this.values[owner] as number | undefined);
  }

  /** A plain copy of the row. */
  plain(columns: readonly Column[] = this.home.layout.columns): Payload & { id: number } {
    const plain: Payload & { id: number } = { id: this.id };
    for (const { name, index } of columns) plain[name] = copyValue(this.values[index]);
    return plain;
  }
}

const DATA = Symbol('row');

/** Fields are accessors, so that the engine hears of each change and never compares a still row. */
export class RowHandle {
  readonly [DATA]: RowData;

  constructor(data: RowData) {
    this[DATA] = data;
    // A misspelt field then throws, instead of making state that no snapshot holds.
    Object.preventExtensions(this);
  }

  get id(): number {
    return this[DATA].id;
  }

  toJSON(): Payload {
    return this[DATA].plain();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): Payload {
    return this.toJSON();
  }
}

export function dataOf(row: unknown): RowData | undefined {
  return (row as RowHandle | undefined)?.[DATA];
}

/** Where a point or a row is. */
export function pointOf(place: unknown): Point {
  const row = dataOf(place);
  const point = (row && row.home.layout.roles.x >= 0 ? row : place) as Point | undefined;
  if (point && Number.isFinite(point.x) && Number.isFinite(point.y)) return point;
  throw new TypeError('A place must be { x, y } with finite numbers, or a row that has a position');
}

export const oldestFirst = (a: RowData, b: RowData): number => a.order - b.order;

/** What all worlds of a game share about one table. */
export class TableLayout {
  private static readonly known = new WeakMap<TableSchema, TableLayout>();

  readonly columns: readonly Column[];
  readonly mutableColumns: readonly Column[];
  /** The column of each role, or -1. */
  readonly roles: Record<Role, number> = { x: -1, y: -1, radius: -1, width: -1, height: -1, owner: -1 };
  readonly key: Column | undefined;
  readonly hasAudience: boolean;
  readonly check: Check<Payload>;
  readonly Handle = class Row extends RowHandle {};

  static of(schema: TableSchema): TableLayout {
    const layout = TableLayout.known.get(schema) ?? new TableLayout(schema);
    TableLayout.known.set(schema, layout);
    return layout;
  }

  private constructor(readonly schema: TableSchema) {
    this.columns = Object.entries(schema.fields).map(([name, spec], index) => ({
      index,
      name,
      spec,
      check: checkOf(spec, `${schema.name}.${name}`),
      mutable: isMutable(spec),
      shapes: spec.role !== undefined && spec.role !== 'owner',
      indexed: spec.role === 'owner' || spec.unique === true,
    }));
    this.mutableColumns = this.columns.filter((column) => column.mutable);
    this.key = this.columns.find((column) => column.spec.unique);
    this.hasAudience = this.columns.some(({ spec }) => spec.kind === 'audience');
    this.check = payloadCheck(schema.fields, schema.name);
    for (const column of this.columns) {
      const { index, spec, mutable, check } = column;
      if (spec.role) this.roles[spec.role] = index;
      Object.defineProperty(this.Handle.prototype, column.name, {
        get(this: RowHandle): unknown {
          const row = this[DATA];
          return mutable ? row.home.lend(row, column) : row.values[index];
        },
        set(this: RowHandle, value: unknown): void {
          const row = this[DATA];
          row.home.write(row, column, check(value));
        },
      });
    }
  }
}
