import type { Spatial } from '../../game/schema/spatial.js';
import { componentsOf } from '../../game/schema/spatial.js';
import { sameValue } from '../../game/schema/values.js';
import { bitsOf, type Column, type RowData, type TableLayout } from '../../game/tables/row.js';
import type { BitWriter } from '../../wire/codecs/bits.js';
import { type ChangeWriter, changeWriterOf } from '../../wire/codecs/change-writer.js';
import type { Scale } from '../../wire/codecs/scale.js';
import { type Lattice, writeId } from '../../wire/codecs/value-codec.js';
import { writeVelocity } from '../../wire/codecs/velocity-code.js';
import type { Part } from '../../wire/frames/part.js';

/** One part of one row, in one encoder. */
export interface Entry {
  readonly encoder: PartEncoder;
  readonly row: RowData;
  slot: number;
}

/** A vector or a quaternion. Its components are kept as quantised fields are, after those. */
interface SpatialField {
  readonly lattice: Lattice;
  readonly column: number;
  /** The places of its components, from the first up to the end. */
  readonly first: number;
  readonly end: number;
}

/** A part, with where its fields are in its table's rows. */
export class PartSource {
  readonly scales: readonly Scale[];
  readonly offsets: readonly number[];
  readonly plainColumns: readonly Column[];
  readonly changeWriters: readonly ChangeWriter[];
  /** For each plain field, if it is a vector or a quaternion. */
  readonly spatialAt: readonly (SpatialField | undefined)[];
  readonly spatial: readonly SpatialField[];
  /** How many quantised fields and components there are. */
  readonly width: number;
  /** Whether any plain field is neither a vector nor a quaternion. */
  readonly hasPlain: boolean;
  /** The changes to a row that can reach the part's plain fields. */
  readonly plainBits: number;

  constructor(
    readonly part: Part,
    { columns }: TableLayout,
  ) {
    this.scales = part.scaled.map(({ scale }) => scale as Scale);
    this.offsets = part.scaled.map(({ column }) => columns[column].offset);
    this.plainColumns = part.plain.map(({ column }) => columns[column]);
    this.changeWriters = part.plain.map(({ spec }) => changeWriterOf(spec));
    let width = this.scales.length;
    this.spatialAt = part.plain.map(({ codec: { lattice }, spec, column }) => {
      if (!lattice) return undefined;
      const first = width;
      width += Object.keys(componentsOf(spec)).length;
      return { lattice, column, first, end: width };
    });
    this.spatial = this.spatialAt.filter((field) => field !== undefined);
    this.width = width;
    this.hasPlain = this.spatial.length < part.plain.length;
    this.plainBits = bitsOf(this.plainColumns.filter((_, place) => !this.spatialAt[place]));
  }

  /** A row's plain fields as a client will read them, without its vectors and quaternions. */
  plainOf(row: RowData): unknown[] {
    return this.part.plain.map(({ codec }, i) =>
      codec.lattice ? undefined : codec.round(row.value(this.plainColumns[i])),
    );
  }
}

/** A slot's numbers: the row's id, the delta that last changed it, what is new for the next, and then its fields. */
const ID = 0;
const CHANGED_IN = 1;
const NEWS = 2;
const FIELDS = 3;
/** For each quantised field or component: the steps that clients hold, by how much they last changed, and what they are to be. */
const HELD = 0;
const VELOCITY = 1;
const NEXT = 2;
const PER_FIELD = 3;

const News = { none: 0, axes: 1, scaled: 2, plain: 4 } as const;

/** With fewer changes than one in this many slots, sorting them is cheaper than a look at every slot. */
const SPARSE = 32;
const NO_FIELDS: unknown[] = [];

/**
 * One part of all the rows in a cell, as its clients hold it. The numbers lie in one array in slot order, so writing
 * a delta or a full copy does not visit the rows. Those visits were a quarter of a host's time.
 */
export class PartEncoder {
  hasNews = false;
  private readonly entries: Entry[] = [];
  private readonly numbers: number[] = [];
  /** For each slot, its plain fields. */
  private readonly plain: unknown[][] = [];
  private readonly stride: number;
  /** The first `changes` are the slots that have news. */
  private readonly changed: number[] = [];
  private changes = 0;
  /** The news of all those slots together. */
  private allNews: number = News.none;
  /** The last delta that had news of this encoder, and how many slots it changed. */
  private lastDelta = -1;
  private lastChanges = 0;
  private nextPlain: Map<number, unknown[]> | undefined;
  private removed: Entry[] | undefined;
  private added: Entry[] | undefined;

  constructor(
    readonly source: PartSource,
    readonly cell: { noteNews(): void },
  ) {
    this.stride = FIELDS + PER_FIELD * source.width;
  }

  get size(): number {
    return this.entries.length;
  }

  private noteNews(): void {
    if (!this.hasNews) this.cell.noteNews();
    this.hasNews = true;
  }

  /** The row is read when the delta is written. */
  add(row: RowData): Entry {
    const entry = { encoder: this, row, slot: -1 };
    (this.added ??= []).push(entry);
    this.noteNews();
    return entry;
  }

  remove(entry: Entry): void {
    (this.removed ??= []).push(entry);
    this.noteNews();
  }

  /** Takes in a change to the row in a slot, at most once between two deltas. */
  update(slot: number, row: RowData, bits: number): void {
    const { numbers, source } = this;
    const { scales, offsets } = source;
    let news: number = News.none;
    for (let i = 0, at = slot * this.stride + FIELDS; i < scales.length; i++, at += PER_FIELD) {
      const next = scales[i].toSteps(row.numbers[row.at + offsets[i]]);
      numbers[at + NEXT] = next;
      if (next !== numbers[at + HELD]) news |= i < source.part.axes ? News.axes : News.scaled;
    }
    if (source.spatial.length) news |= this.updateSpatial(slot, row);
    if (bits & source.plainBits && source.hasPlain) {
      const next = source.plainOf(row);
      if (!sameValue(this.plain[slot], next)) {
        news |= News.plain;
        (this.nextPlain ??= new Map()).set(slot, next);
      }
    }
    if (!news) return;
    numbers[slot * this.stride + NEWS] = news;
    this.allNews |= news;
    this.changed[this.changes++] = slot;
    this.noteNews();
  }

  private updateSpatial(slot: number, row: RowData): number {
    const { numbers } = this;
    let news: number = News.none;
    for (const { lattice, column, first } of this.source.spatial) {
      let at = slot * this.stride + FIELDS + first * PER_FIELD;
      for (const next of lattice.toSteps(row.others[column] as Spatial)) {
        numbers[at + NEXT] = next;
        if (next !== numbers[at + HELD]) news = News.scaled;
        at += PER_FIELD;
      }
    }
    return news;
  }

  /** Whether the only news is that the rows which the delta before changed have moved on. */
  isSteady(delta: number): boolean {
    const { changes, changed, numbers, stride } = this;
    if (changes !== (this.lastDelta === delta - 1 ? this.lastChanges : 0)) return false;
    if (this.removed || this.added || this.allNews > News.axes) return false;
    for (let i = 0; i < changes; i++) if (numbers[changed[i] * stride + CHANGED_IN] !== delta - 1) return false;
    return true;
  }

  /** Writes steady news, for which a client knows the slots. */
  writeSteady(out: BitWriter, delta: number): void {
    this.writeChanges(out, delta, false);
    this.hasNews = false;
  }

  /** Writes the news as part of the cell's delta numbered `delta`. */
  writeDelta(out: BitWriter, delta: number): void {
    const { removed, added, changes } = this;
    const { fields, axes } = this.source.part;
    const isEvery = changes === this.size;
    out.uint(isEvery ? 0 : changes + 1);
    if (changes && fields.length > axes) out.flag(this.allNews > News.axes);
    this.writeChanges(out, delta, !isEvery);
    out.uint(removed?.length ?? 0);
    if (removed) this.writeRemoved(out, removed);
    const from = this.entries.length;
    if (added) for (const entry of added.sort((a, b) => a.row.order - b.row.order)) this.append(entry);
    this.writeWhole(out, delta, from);
    this.hasNews = false;
    this.nextPlain = undefined;
    this.removed = undefined;
    this.added = undefined;
  }

  private writeChanges(out: BitWriter, delta: number, withSlots: boolean): void {
    const { changes, numbers, stride } = this;
    const sorted = changes * SPARSE < this.size ? this.changed.slice(0, changes).sort((a, b) => a - b) : undefined;
    const anyOthers = this.allNews > News.axes;
    for (let i = 0, previous = -1; i < changes; i++) {
      let slot = sorted ? sorted[i] : previous + 1;
      while (!numbers[slot * stride + NEWS]) slot++;
      if (withSlots) out.uint(slot - previous - 1);
      previous = slot;
      this.writeChange(out, slot, delta, anyOthers);
    }
    this.allNews = News.none;
    this.lastDelta = delta;
    this.lastChanges = changes;
    this.changes = 0;
  }

  private writeChange(out: BitWriter, slot: number, delta: number, anyOthers: boolean): void {
    const { numbers } = this;
    const { fields, axes } = this.source.part;
    const at = slot * this.stride;
    const news = numbers[at + NEWS];
    const wasMoving = numbers[at + CHANGED_IN] === delta - 1;
    const others = news > News.axes;
    const before = news & News.plain ? this.plain[slot] : undefined;
    if (before) this.plain[slot] = this.nextPlain?.get(slot) as unknown[];
    numbers[at + NEWS] = News.none;
    numbers[at + CHANGED_IN] = delta;
    if (anyOthers) out.flag(others);
    let xTurn = 0;
    for (let i = 0; i < fields.length; i++) {
      const { scale, codec, place } = fields[i];
      if (scale) {
        const own = at + FIELDS + place * PER_FIELD;
        const moved = numbers[own + NEXT] - numbers[own + HELD];
        const velocity = scale.wrap(moved);
        if (i >= axes && others) out.flag(moved !== 0);
        const turn = wasMoving ? velocity - numbers[own + VELOCITY] : velocity;
        if (axes < 2 || i >= 2) {
          if (i < axes || moved) out.int(turn);
        } else if (i === 0) xTurn = turn;
        else writeVelocity(out, xTurn, turn);
        numbers[own + VELOCITY] = velocity;
        numbers[own + HELD] = numbers[own + NEXT];
      } else if (codec.lattice) this.writeSpatialChange(out, at + FIELDS, place, others, wasMoving);
      else if (others) {
        const changed = before !== undefined && !sameValue(before[place], this.plain[slot][place]);
        out.flag(changed);
        if (changed) this.source.changeWriters[place].write(out, before[place], this.plain[slot][place]);
      }
    }
  }

  private writeSpatialChange(out: BitWriter, from: number, place: number, others: boolean, wasMoving: boolean): void {
    const { numbers } = this;
    const { first, end } = this.source.spatialAt[place] as SpatialField;
    const start = from + first * PER_FIELD;
    const stop = from + end * PER_FIELD;
    let changed = false;
    for (let at = start; at < stop; at += PER_FIELD) changed ||= numbers[at + NEXT] !== numbers[at + HELD];
    if (others) out.flag(changed);
    for (let at = start; at < stop; at += PER_FIELD) {
      const velocity = numbers[at + NEXT] - numbers[at + HELD];
      if (changed) out.int(wasMoving ? velocity - numbers[at + VELOCITY] : velocity);
      numbers[at + VELOCITY] = velocity;
      numbers[at + HELD] = numbers[at + NEXT];
    }
  }

  /** From the highest slot down. The last row takes each freed slot. */
  private writeRemoved(out: BitWriter, removed: Entry[]): void {
    const { entries, numbers, plain, stride } = this;
    let slot = entries.length;
    for (const entry of removed.sort((a, b) => b.slot - a.slot)) {
      out.uint(slot - entry.slot - 1, 2);
      out.flag(entry.row.removed);
      slot = entry.slot;
      const last = entries.length - 1;
      entries[slot] = entries[last];
      entries[slot].slot = slot;
      plain[slot] = plain[last];
      for (let i = 0; i < stride; i++) numbers[slot * stride + i] = numbers[last * stride + i];
      entries.pop();
      plain.pop();
    }
  }

  private append(entry: Entry): void {
    const { numbers, source } = this;
    const { row } = entry;
    entry.slot = this.entries.push(entry) - 1;
    this.plain.push(source.hasPlain ? source.plainOf(row) : NO_FIELDS);
    let at = entry.slot * this.stride;
    numbers[at++] = row.id;
    numbers[at++] = -1;
    numbers[at++] = News.none;
    for (let i = 0; i < source.scales.length; i++) {
      numbers[at++] = source.scales[i].toSteps(row.numbers[row.at + source.offsets[i]]);
      numbers[at++] = 0;
      numbers[at++] = 0;
    }
    for (const { lattice, column } of source.spatial) {
      for (const steps of lattice.toSteps(row.others[column] as Spatial)) {
        numbers[at++] = steps;
        numbers[at++] = 0;
        numbers[at++] = 0;
      }
    }
  }

  private writeSpatial(out: BitWriter, from: number, place: number, moving: boolean): void {
    const { numbers, source } = this;
    const { lattice, first, end } = source.spatialAt[place] as SpatialField;
    const steps: number[] = [];
    for (let i = first; i < end; i++) steps.push(numbers[from + i * PER_FIELD + HELD]);
    source.part.plain[place].codec.write(out, lattice.fromSteps(steps));
    if (moving) for (let i = first; i < end; i++) out.int(numbers[from + i * PER_FIELD + VELOCITY]);
  }

  /** Writes the slots from `from` on, as they are after the cell's delta numbered `delta`. */
  writeWhole(out: BitWriter, delta: number, from: number): void {
    const { numbers, size } = this;
    const { fields, axes } = this.source.part;
    out.uint(size - from);
    for (let slot = from; slot < size; slot++) {
      const at = slot * this.stride;
      const moving = numbers[at + CHANGED_IN] === delta;
      writeId(out, numbers[at + ID]);
      out.flag(moving);
      for (let i = 0; i < fields.length; i++) {
        const { scale, codec, place } = fields[i];
        if (scale) {
          const own = at + FIELDS + place * PER_FIELD;
          scale.write(out, numbers[own + HELD]);
          if (moving) out.int(numbers[own + VELOCITY], i < axes ? 4 : 0);
        } else if (codec.lattice) this.writeSpatial(out, at + FIELDS, place, moving);
        else codec.write(out, this.plain[slot][place]);
      }
    }
  }
}
