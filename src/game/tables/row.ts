import type { FieldSpec, Role } from '../schema/field.js';
import { GLOBALS, type Point, type TableSchema } from '../schema/schema.js';
import { type Check, checkOf, copyValue, isMutable, type Payload, payloadCheck } from '../schema/values.js';
import { SHAPE_ROLES } from './shape.js';

/** A change to a row is a set of bits, one for each column. The columns past this one share its bit. */
const LAST_COLUMN_BIT = 28;
/** The bit of a change that comes from outside the columns, such as the row's making or removal. */
const OUTSIDE_BIT = 2 << LAST_COLUMN_BIT;
export const WHOLE_ROW = 2 * OUTSIDE_BIT - 1;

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
  /** The column's place among a row's numbers, or -1 if it holds something else. */
  readonly offset: number;
  readonly bit: number;
}

/** What a row needs of the table that it is in. */
export interface RowParent {
  readonly layout: TableLayout;
  /** The column's own `check`, or a quicker way to the same result. */
  check(column: Column, value: unknown): unknown;
  write(row: RowData, column: Column, value: unknown): void;
  /** `write`, for a column of numbers that is not indexed. */
  writeNumber(row: RowData, column: Column, value: number): void;
  /** Hands out a value that the rules may change in place. */
  lend(row: RowData, column: Column): unknown;
}

/**
 * The engine's side of a row. Rules hold its `handle`. The numbers of a table's rows lie side by side in one array:
 * as fields of objects each would be boxed apart, and a tick would spend most of its time waiting for memory.
 */
export class RowData {
  readonly handle: RowHandle;
  /** The bits of what the running step has changed, and of what has changed since the last frame. */
  touched = 0;
  changed = 0;
  removed = false;
  /** Whether the row waits to be placed in its table's grid. */
  moved = false;
  /** The row's share of its world's state hash, and the part of that which comes from `others`. */
  hash = 0;
  othersHash = 0;
  /** Where the world's replicator has put the row. */
  placement: unknown;

  constructor(
    readonly parent: RowParent,
    readonly id: number,
    /** Rises with each row made, so it gives the order of iteration. */
    readonly order: number,
    /** The row's numbers begin `at` this index. A removed row has a copy of its own. */
    public numbers: Float64Array,
    public at: number,
    /** The values that are not numbers, by the index of their column. */
    readonly others: unknown[],
  ) {
    this.handle = new parent.layout.Handle(this);
  }

  get x(): number {
    return this.numbers[this.at];
  }

  get y(): number {
    return this.numbers[this.at + 1];
  }

  get radius(): number {
    return this.numbers[this.at + 2];
  }

  get halfWidth(): number {
    return this.numbers[this.at + 3] / 2;
  }

  get halfHeight(): number {
    return this.numbers[this.at + 4] / 2;
  }

  get owner(): number | undefined {
    const { owner } = this.parent.layout.roles;
    return owner < 0 ? undefined : (this.others[owner] as number | undefined);
  }

  value({ offset, index }: Column): unknown {
    return offset < 0 ? this.others[index] : this.numbers[this.at + offset];
  }

  /** A plain copy of the row. */
  plain(columns: readonly Column[] = this.parent.layout.columns): Payload & { id: number } {
    const plain: Payload & { id: number } = { id: this.id };
    for (const column of columns) plain[column.name] = copyValue(this.value(column));
    return plain;
  }
}

/** A new list of a row's values, which shares lists, maps and records with it. */
export function valuesOf(row: RowData): unknown[] {
  return row.parent.layout.columns.map((column) => row.value(column));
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
    const plain: Payload = this[DATA].plain();
    if (this[DATA].parent.layout.schema.name === GLOBALS) delete plain.id;
    return plain;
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
  if (row?.parent.layout.hasPosition) return row;
  const point = place as Point | undefined;
  if (point && Number.isFinite(point.x) && Number.isFinite(point.y)) return point;
  throw new TypeError('A place must be { x, y } with finite numbers, or a row that has a position');
}

export const oldestFirst = (a: RowData, b: RowData): number => a.order - b.order;

/** The changes that concern these columns. */
export const bitsOf = (columns: readonly Column[]): number =>
  columns.reduce((bits, { bit }) => bits | bit, OUTSIDE_BIT);

function accessorsOf(column: Column): PropertyDescriptor & ThisType<RowHandle> {
  const { index, offset, mutable, indexed, check } = column;
  if (offset >= 0 && !indexed) {
    return {
      get(): number {
        const row = this[DATA];
        return row.numbers[row.at + offset];
      },
      set(value: unknown): void {
        const row = this[DATA];
        row.parent.writeNumber(row, column, check(value) as number);
      },
    };
  }
  return {
    get(): unknown {
      const row = this[DATA];
      if (offset >= 0) return row.value(column);
      return mutable ? row.parent.lend(row, column) : row.others[index];
    },
    set(value: unknown): void {
      const row = this[DATA];
      row.parent.write(row, column, mutable ? row.parent.check(column, value) : check(value));
    },
  };
}

/** What all worlds of a game share about one table. */
export class TableLayout {
  private static readonly known = new WeakMap<TableSchema, TableLayout>();

  readonly columns: readonly Column[];
  readonly otherColumns: readonly Column[];
  /** How many numbers a row has. With a position, the first are those of `SHAPE_ROLES`. */
  readonly stride: number;
  /** The changes that reach a row's `others`. */
  readonly othersBits: number;
  readonly hasPosition: boolean;
  /** The column of each role, or -1. */
  readonly roles: Record<Role, number> = { x: -1, y: -1, radius: -1, width: -1, height: -1, owner: -1 };
  readonly key: Column | undefined;
  readonly check: Check<Payload>;
  readonly Handle = class Row extends RowHandle {};

  static of(schema: TableSchema): TableLayout {
    const layout = TableLayout.known.get(schema) ?? new TableLayout(schema);
    TableLayout.known.set(schema, layout);
    return layout;
  }

  private constructor(readonly schema: TableSchema) {
    this.hasPosition = Object.values(schema.fields).some(({ role }) => role === 'x');
    let stride = this.hasPosition ? SHAPE_ROLES.length : 0;
    const offsetOf = ({ kind, role }: FieldSpec): number => {
      if (kind !== 'number' && kind !== 'angle') return -1;
      return role ? SHAPE_ROLES.indexOf(role) : stride++;
    };
    this.columns = Object.entries(schema.fields).map(([name, spec], index) => ({
      index,
      name,
      spec,
      check: checkOf(spec, `${schema.name}.${name}`),
      mutable: isMutable(spec),
      shapes: spec.role !== undefined && spec.role !== 'owner',
      indexed: spec.role === 'owner' || spec.unique === true,
      offset: offsetOf(spec),
      bit: 1 << Math.min(index, LAST_COLUMN_BIT),
    }));
    this.stride = Math.max(1, stride);
    this.otherColumns = this.columns.filter(({ offset }) => offset < 0);
    this.othersBits = bitsOf(this.otherColumns);
    this.key = this.columns.find((column) => column.spec.unique);
    this.check = payloadCheck(schema.fields, schema.name);
    for (const column of this.columns) {
      if (column.spec.role) this.roles[column.spec.role] = column.index;
      Object.defineProperty(this.Handle.prototype, column.name, accessorsOf(column));
    }
  }
}
