import { BitReader, type BitWriter } from '../codecs/bits.js';

/** The viewer that all spectators share. Every other viewer is a player, under the player's number. */
export const SPECTATORS = 0;

/** No input has this id. Its rejection says that the viewer has sent a malformed message, which ends their connection. */
export const MALFORMED = 0;

/** The sections of a world's frame. Each is a list, and each item starts with its tag. */
const Tag = { end: 0, delta: 1, view: 2, full: 3, event: 4, input: 5, controls: 6 } as const;

export interface FrameHeader {
  readonly epoch: number;
  readonly tick: number;
  readonly time: number;
}

/** One tick of one world, as it goes from a host to a gateway. Byte ranges are in the buffer being read. */
export interface WorldFrameVisitor {
  delta(cell: number, start: number, end: number): void;
  /**
   * The cells that a viewer now sees. With `fresh`, each has a full copy in this frame; otherwise the new ones do. A view
   * of no cells says that the viewer was unwatched for a while, so all its clients need the fresh view that follows.
   */
  view(viewer: number, fresh: boolean, cells: number[]): void;
  full(cell: number, start: number, end: number): void;
  /** An event for all who see any of these cells. */
  event(cells: number[], start: number, end: number): void;
  input(viewer: number, id: number, rejection: string | undefined): void;
  controls(viewer: number, id: number): void;
}

/** The bytes of a delta, a full copy or an event. */
export type Piece = Pick<BitWriter, 'moveTo'>;

export class WorldFrameWriter {
  constructor(private readonly out: BitWriter) {}

  begin(epoch: number, tick: number, time: number): void {
    this.out.clear();
    this.out.uint(epoch);
    this.out.uint(tick, 8);
    this.out.float(time);
  }

  private item(tag: number, subject: number): void {
    this.out.bits(tag, 3);
    this.out.uint(subject, 8);
  }

  delta(cell: number, piece: Piece): void {
    this.item(Tag.delta, cell);
    piece.moveTo(this.out);
  }

  view(viewer: number, fresh: boolean, cells: readonly { id: number }[]): void {
    this.item(Tag.view, viewer);
    this.out.flag(fresh);
    this.out.uint(cells.length, 8);
    for (const cell of cells) this.out.uint(cell.id, 8);
  }

  full(cell: number, piece: Piece): void {
    this.item(Tag.full, cell);
    piece.moveTo(this.out);
  }

  event(cells: readonly { id: number }[], piece: Piece): void {
    this.item(Tag.event, cells.length);
    for (const cell of cells) this.out.uint(cell.id, 8);
    piece.moveTo(this.out);
  }

  input(viewer: number, id: number, rejection: string | undefined): void {
    this.item(Tag.input, viewer);
    this.out.uint(id, 8);
    this.out.flag(rejection !== undefined);
    if (rejection !== undefined) this.out.text(rejection);
  }

  controls(viewer: number, id: number): void {
    this.item(Tag.controls, viewer);
    this.out.uint(id, 8);
  }

  end(): void {
    this.out.bits(Tag.end, 3);
  }
}

function readCells(source: BitReader, count: number): number[] {
  const cells: number[] = [];
  for (let i = 0; i < count; i++) cells.push(source.uint(8));
  return cells;
}

export function readFrameHeader(source: BitReader): FrameHeader {
  return { epoch: source.uint(), tick: source.uint(8), time: source.float() };
}

/** Reads a frame, unless it is of another epoch. */
export function readWorldFrame(bytes: Uint8Array, epoch: number, visitor: WorldFrameVisitor): FrameHeader | undefined {
  const source = new BitReader(bytes);
  const header = readFrameHeader(source);
  if (header.epoch !== epoch) return undefined;
  for (let tag = source.bits(3); tag !== Tag.end; tag = source.bits(3)) {
    const subject = source.uint(8);
    if (tag === Tag.delta) visitor.delta(subject, source.skipBytes(), source.offset);
    else if (tag === Tag.full) visitor.full(subject, source.skipBytes(), source.offset);
    else if (tag === Tag.view) visitor.view(subject, source.flag(), readCells(source, source.uint(8)));
    else if (tag === Tag.event) visitor.event(readCells(source, subject), source.skipBytes(), source.offset);
    else if (tag === Tag.input) visitor.input(subject, source.uint(8), source.flag() ? source.text() : undefined);
    else visitor.controls(subject, source.uint(8));
  }
  return header;
}
