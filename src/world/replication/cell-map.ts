import type { Member } from '../../game/schema/audience.js';
import { Bag } from '../../game/tables/bag.js';
import type { RowData } from '../../game/tables/row.js';
import { Span } from '../../game/tables/squares.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import { Cell } from './cell.js';
import type { Entry, PartEncoder, PartSource } from './part-encoder.js';
import type { TableVisibility, Viewpoint, Visibility } from './visibility.js';

/** The region of what is sent wherever the viewer looks. A player's own cell has no other. */
export const EVERYWHERE = -1;

/** The regions that a row is in, and the part encoders that hold it. */
class RowPlacement extends Span {
  entries: readonly Entry[] = [];
  /** The one entry that most rows have, which saves a look at the list. */
  only: Entry | undefined;

  constructor(readonly table: TableVisibility) {
    super();
  }
}

/** A world's cells, and which of them hold each row. A cell lasts while it has a row or a viewer. */
export class CellMap {
  /** The cells that have a delta to write. */
  readonly news = new Bag<Cell>();
  private lastId = 0;
  private readonly layers = new Map<Member, Map<number, Cell>>();

  constructor(
    private readonly visibility: Visibility,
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

  /** Adds to a list the cell of a member that is everywhere, and then those of the regions in a span. */
  addInView(member: Member, { left, top, right, bottom }: Span, cells: Cell[]): void {
    const { regions } = this.visibility;
    cells.push(this.cell(member, EVERYWHERE));
    const layer = this.layers.get(member) as Map<number, Cell>;
    for (let row = top; regions && row <= bottom; row++) {
      for (let region = row * regions.columns + left; region <= row * regions.columns + right; region++)
        cells.push(layer.get(region) ?? this.cell(member, region));
    }
  }

  dropIfUnused(cell: Cell): void {
    if (!cell.isUnused) return;
    const layer = this.layers.get(cell.member);
    if (layer?.get(cell.region) !== cell) return;
    layer.delete(cell.region);
    if (!layer.size) this.layers.delete(cell.member);
  }

  /** Brings the cells up to date with a change to one row. Call it at most once for a row between two deltas. */
  take(row: RowData, bits: number): void {
    const placement = (row.placement ??= new RowPlacement(this.visibility.tableOf(row))) as RowPlacement;
    const crossed = placement.table.isRegional && this.visibility.cover(placement, row);
    // Most changes leave a row in the cells that it was in. Working them out was a fifth of a busy host's time.
    if (crossed || bits & placement.table.audienceBits) this.place(row, bits, placement);
    else if (placement.only) placement.only.encoder.update(placement.only.slot, row, bits);
    else for (const { encoder, slot } of placement.entries) encoder.update(slot, row, bits);
  }

  private place(row: RowData, bits: number, placement: RowPlacement): void {
    const encoders: PartEncoder[] = [];
    const span = placement.table.isRegional ? placement : undefined;
    if (!row.removed) for (const source of placement.table.sources) this.findEncoders(row, source, span, encoders);
    const before = placement.entries;
    let kept = 0;
    const after = encoders.map((encoder, i) => {
      const entry = before.at(i)?.encoder === encoder ? before[i] : before.find((other) => other.encoder === encoder);
      if (!entry) return encoder.add(row);
      encoder.update(entry.slot, row, bits);
      kept++;
      return entry;
    });
    if (kept < before.length) for (const entry of before) if (!after.includes(entry)) entry.encoder.remove(entry);
    placement.entries = after;
    placement.only = after.length === 1 ? after[0] : undefined;
  }

  /** Each member of an audience has cells of its own, so what one is sent does not show who else is in it. */
  private findEncoders(row: RowData, source: PartSource, span: Span | undefined, encoders: PartEncoder[]): void {
    const { visibility } = this;
    const owner = row.owner ? this.viewpoints.get(row.owner) : undefined;
    if (source.part.isExact && !owner?.predicts) return;
    const members = visibility.audienceOf(row, source.part);
    const regions = span && visibility.regions ? visibility.regions.numbers(span) : [EVERYWHERE];
    const add = (member: Member, region: number): void => void encoders.push(this.cell(member, region).encoder(source));
    for (const member of members === 'all' ? [members] : members) {
      if (typeof member === 'string') for (const region of regions) add(member, region);
      else if (member !== SPECTATORS && this.viewpoints.has(member)) add(member, EVERYWHERE);
    }
    if (!owner || !span || span.meets(owner.span) || !visibility.isAmong(owner.id, members)) return;
    if (members === 'all' || !members.includes(owner.id)) add(owner.id, EVERYWHERE);
  }
}
