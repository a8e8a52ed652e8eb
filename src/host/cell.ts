import type { Member } from '../game/audience.js';
import type { RowData } from '../game/row.js';
import { sameValue } from '../game/values.js';
import type { BitWriter } from '../wire/bits.js';
import type { Copy, Part } from '../wire/part.js';
import { writeId } from '../wire/value-codec.js';

/** One part of one row, in one cell. */
export interface Entry extends Copy {
  readonly cell: Cell;
  readonly part: Part;
  readonly row: RowData;
  slot: number;
  /** What the next delta changes `held` to. */
  next: readonly unknown[];
}

interface Shelf {
  readonly slots: Entry[];
  readonly changed: Entry[];
  readonly removed: Entry[];
  readonly added: Entry[];
}

/**
 * What one audience sees of one region, encoded once for all its clients. Everything is written in slot order or in
 * the order that rows were made, so the bytes never show the order in which rules touched rows.
 */
export class Cell {
  /** How many viewers have the cell in view, and how many of those a gateway sends frames to. */
  viewers = 0;
  watchers = 0;
  /** The frames in which the cell last had a delta, and a full copy. */
  changedInFrame = -1;
  copiedInFrame = -1;
  hasNews = false;
  private entries = 0;
  private deltas = 0;
  private readonly shelves: (Shelf | undefined)[] = [];

  constructor(
    readonly id: number,
    readonly member: Member,
    readonly region: number,
    private readonly news: Cell[],
  ) {}

  get isUnused(): boolean {
    return this.entries === 0 && this.viewers === 0;
  }

  private shelfFor(part: Part): Shelf {
    if (!this.hasNews) this.news.push(this);
    this.hasNews = true;
    this.shelves[part.index] ??= { slots: [], changed: [], removed: [], added: [] };
    return this.shelves[part.index] as Shelf;
  }

  add(row: RowData, part: Part, held: readonly unknown[]): Entry {
    const entry = {
      held: [...held],
      steps: held.map(() => 0),
      changedIn: -1,
      cell: this,
      part,
      row,
      slot: -1,
      next: held,
    };
    this.shelfFor(part).added.push(entry);
    this.entries++;
    return entry;
  }

  update(entry: Entry, next: readonly unknown[]): void {
    if (sameValue(entry.held, next)) return;
    entry.next = next;
    this.shelfFor(entry.part).changed.push(entry);
  }

  remove(entry: Entry): void {
    this.shelfFor(entry.part).removed.push(entry);
    this.entries--;
  }

  /** Writes a gap to each shelf that `mentions` accepts, and then its contents. A gap of 0 ends the cell. */
  private writeShelves(out: BitWriter, mentions: (shelf: Shelf) => unknown, write: (shelf: Shelf) => void): void {
    let previous = -1;
    for (let index = 0; index < this.shelves.length; index++) {
      const shelf = this.shelves[index];
      if (!shelf || !mentions(shelf)) continue;
      out.uint(index - previous);
      previous = index;
      write(shelf);
    }
    out.uint(0);
  }

  writeDelta(out: BitWriter): void {
    this.hasNews = false;
    this.deltas++;
    this.writeShelves(
      out,
      ({ changed, removed, added }) => changed.length + removed.length + added.length,
      (shelf) => {
        this.writeChanged(out, shelf.changed.splice(0));
        this.writeRemoved(out, shelf.removed.splice(0), shelf.slots);
        const added = shelf.added.splice(0).sort((a, b) => a.row.order - b.row.order);
        for (const entry of added) entry.slot = shelf.slots.push(entry) - 1;
        this.writeWhole(out, added);
      },
    );
  }

  /** The cell as it is after its newest delta. */
  writeFull(out: BitWriter): void {
    this.writeShelves(
      out,
      ({ slots }) => slots.length,
      ({ slots }) => this.writeWhole(out, slots),
    );
  }

  private writeChanged(out: BitWriter, changed: Entry[]): void {
    out.uint(changed.length);
    let slot = -1;
    for (const entry of changed.sort((a, b) => a.slot - b.slot)) {
      out.uint(entry.slot - slot - 1);
      slot = entry.slot;
      entry.part.writeChange(out, entry, entry.next, this.deltas);
    }
  }

  /** From the highest slot down. The last row takes each freed slot. */
  private writeRemoved(out: BitWriter, removed: Entry[], slots: Entry[]): void {
    out.uint(removed.length);
    let slot = slots.length;
    for (const entry of removed.sort((a, b) => b.slot - a.slot)) {
      out.uint(slot - entry.slot - 1, 2);
      out.flag(entry.row.removed);
      slot = entry.slot;
      slots[slot] = slots[slots.length - 1];
      slots[slot].slot = slot;
      slots.pop();
    }
  }

  private writeWhole(out: BitWriter, entries: readonly Entry[]): void {
    out.uint(entries.length);
    for (const entry of entries) {
      writeId(out, entry.row.id);
      entry.part.writeWhole(out, entry, this.deltas);
    }
  }
}
