import type { Member } from '../game/audience.js';
import type { RowData } from '../game/row.js';
import { type Span, sameSpan, spansMeet } from '../game/squares.js';
import type { Part } from '../wire/part.js';
import { SPECTATORS } from '../wire/world-frame.js';
import { Cell, type Entry } from './cell.js';
import type { Sight, Viewpoint } from './sight.js';

/** The region of what is sent wherever the viewer looks. A player's own cell has no other. */
export const EVERYWHERE = -1;

/** The cells that hold a row, and what decided them. */
interface Placement {
  readonly entries: readonly Entry[];
  readonly span: Span | undefined;
  readonly owner: number | undefined;
  /** Whether the same span and owner still mean the same cells. */
  settled: boolean;
}

/** A world's cells, and which of them hold each row. A cell lasts while it has a row or a viewer. */
export class CellMap {
  /** The cells that have a delta to write. */
  readonly news: Cell[] = [];
  private lastId = 0;
  private readonly layers = new Map<Member, Map<number, Cell>>();
  private readonly placed = new Map<RowData, Placement>();

  constructor(
    private readonly sight: Sight,
    private readonly viewpoints: ReadonlyMap<number, Viewpoint>,
  ) {}

  find(member: Member, region: number): Cell | undefined {
    return this.layers.get(member)?.get(region);
  }

  cell(member: Member, region: number): Cell {
    let cell = this.find(member, region);
    if (!cell) {
      cell = new Cell(++this.lastId, member, region, this.news);
      this.layers.set(member, (this.layers.get(member) ?? new Map()).set(region, cell));
    }
    return cell;
  }

  dropIfUnused(cell: Cell): void {
    const layer = this.layers.get(cell.member);
    if (!cell.isUnused || layer?.get(cell.region) !== cell) return;
    layer.delete(cell.region);
    if (!layer.size) this.layers.delete(cell.member);
  }

  /** Makes the next `place` of a row work out its cells anew, for a cause that lies outside the row. */
  unsettle(row: RowData): void {
    const placed = this.placed.get(row);
    if (placed) placed.settled = false;
  }

  /** Brings the cells up to date with one row. Call it at most once for a row between two deltas. */
  place(row: RowData, parts: readonly Part[]): void {
    if (!parts.length) return;
    const placed = this.placed.get(row);
    const span = this.sight.spanOf(row, parts[0].table);
    // Most changes leave a row in the cells that it was in. Working them out was a fifth of a busy host's time.
    if (
      placed?.settled &&
      !row.removed &&
      placed.owner === row.owner &&
      (!span || sameSpan(span, placed.span as Span))
    ) {
      for (const entry of placed.entries) entry.cell.update(entry, entry.part.hold(row.values));
      return;
    }
    const before = placed?.entries ?? [];
    const after: Entry[] = [];
    let kept = 0;
    for (const part of row.removed ? [] : parts) {
      const cells = this.cellsOf(row, part, span);
      if (!cells.length) continue;
      const held = part.hold(row.values);
      for (const cell of cells) {
        const matches = (entry: Entry | undefined): boolean => entry?.cell === cell && entry.part === part;
        const entry = matches(before[after.length]) ? before[after.length] : before.find(matches);
        if (entry) {
          cell.update(entry, held);
          kept++;
        }
        after.push(entry ?? cell.add(row, part, held));
      }
    }
    if (kept < before.length) for (const entry of before) if (!after.includes(entry)) entry.cell.remove(entry);
    if (after.length)
      this.placed.set(row, { entries: after, span, owner: row.owner, settled: !row.home.layout.hasAudience });
    else this.placed.delete(row);
  }

  /** Each member of an audience has cells of its own, so what one is sent does not show who else is in it. */
  private cellsOf(row: RowData, part: Part, span: Span | undefined): Cell[] {
    const { sight } = this;
    const owner = row.owner ? this.viewpoints.get(row.owner) : undefined;
    if (part.isExact && !owner?.predicts) return [];
    const members = sight.audienceOf(row, part);
    const regions = span && sight.regions ? sight.regions.numbers(span) : [EVERYWHERE];
    const cells: Cell[] = [];
    for (const member of members === 'all' ? [members] : members) {
      if (typeof member === 'string') for (const region of regions) cells.push(this.cell(member, region));
      else if (member !== SPECTATORS && this.viewpoints.has(member)) cells.push(this.cell(member, EVERYWHERE));
    }
    if (owner && span && !spansMeet(span, owner.span) && sight.isAmong(owner.id, members)) {
      const own = this.cell(owner.id, EVERYWHERE);
      if (!cells.includes(own)) cells.push(own);
    }
    return cells;
  }
}
