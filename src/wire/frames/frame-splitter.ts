import { BitReader, BitWriter } from '../codecs/bits.js';
import {
  type FrameHeader,
  type Piece,
  readFrameHeader,
  readWorldFrame,
  type WorldFrameVisitor,
  WorldFrameWriter,
} from './world-frame.js';

/** Where one destination's frame is written. */
class Output {
  private readonly bytes = new BitWriter();
  private readonly frame = new WorldFrameWriter(this.bytes);

  begin({ epoch, tick, time }: FrameHeader): WorldFrameWriter {
    this.frame.begin(epoch, tick, time);
    return this.frame;
  }

  end(): Uint8Array {
    this.frame.end();
    return this.bytes.borrow();
  }
}

/** All splitters share these, so that a world keeps no buffer between its frames. */
const outputs: Output[] = [];

/** A destination. */
interface Branch {
  viewers: number;
  /** By cell, how many of its viewers see it. */
  readonly cells: Map<number, number>;
  /** Absent when the frame is not cut. */
  output: WorldFrameWriter | undefined;
}

interface Viewer {
  cells: readonly number[];
  /** Who watches it, each with whether it waits for the whole view. */
  readonly watchers: Map<Branch, boolean>;
}

/** Bytes of the frame that is being read. */
class Range implements Piece {
  constructor(private readonly bytes: Uint8Array) {}

  moveTo(out: BitWriter): void {
    out.bytes(this.bytes);
  }
}

function count({ cells }: Branch, ids: readonly number[], change: number): void {
  for (const id of ids) {
    const viewers = (cells.get(id) ?? 0) + change;
    if (viewers) cells.set(id, viewers);
    else cells.delete(id);
  }
}

const NOBODY: readonly Branch[] = [];

const withId = (id: number): { id: number } => ({ id });

/**
 * Cuts one epoch of a world's frames, so that each destination gets only what its own viewers see. A feed makes the same
 * frames for its clients from a cut frame as from the whole one.
 */
export class FrameSplitter<Destination> {
  private readonly branches = new Map<Destination, Branch>();
  private readonly viewers = new Map<number, Viewer>();
  /** Their views are kept until the next frame, so that one who is watched again at once loses no delta. */
  private readonly unwatched = new Set<number>();

  constructor(private readonly epoch: number) {}

  /** Call this each time that the world is asked for the viewer's whole view: only those who have asked are sent it. */
  watch(to: Destination, id: number): void {
    const branch = this.branches.get(to) ?? { viewers: 0, cells: new Map(), output: undefined };
    const viewer = this.viewers.get(id) ?? { cells: [], watchers: new Map() };
    this.branches.set(to, branch);
    this.viewers.set(id, viewer);
    this.unwatched.delete(id);
    if (!viewer.watchers.has(branch)) {
      branch.viewers++;
      count(branch, viewer.cells, 1);
    }
    viewer.watchers.set(branch, true);
  }

  /** Returns whether nobody watches that viewer now. */
  unwatch(to: Destination, id: number): boolean {
    const branch = this.branches.get(to);
    const viewer = this.viewers.get(id);
    if (branch && viewer?.watchers.delete(branch)) {
      count(branch, viewer.cells, -1);
      if (--branch.viewers === 0) this.branches.delete(to);
      if (!viewer.watchers.size) this.unwatched.add(id);
    }
    return !viewer?.watchers.size;
  }

  /** Each frame that `send` gets is overwritten after the call, and `send` must not split another. */
  split(frame: Uint8Array, send: (to: Destination, frame: Uint8Array) => void): void {
    const { branches, viewers, unwatched } = this;
    if (unwatched.size) {
      for (const id of unwatched) viewers.delete(id);
      unwatched.clear();
    }
    if (!branches.size) return;
    const all = [...branches.values()];
    const isCut = all.length > 1;
    const header = isCut && readFrameHeader(new BitReader(frame));
    all.forEach((branch, i) => {
      branch.output = header ? (outputs[i] ??= new Output()).begin(header) : undefined;
    });
    if (!readWorldFrame(frame, this.epoch, new FramePass(frame, viewers, isCut ? all : NOBODY))) return;
    for (const [i, to] of [...branches.keys()].entries()) send(to, isCut ? outputs[i].end() : frame);
  }
}

/** Reads one frame. It follows the views, and copies each item to those of `cutFor` that need it. */
class FramePass implements WorldFrameVisitor {
  /** A cell's full copy comes once, before the first view that gains it. */
  private fulls: Map<number, { readonly piece: Piece; readonly sentTo: Branch[] }> | undefined;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly viewers: ReadonlyMap<number, Viewer>,
    private readonly cutFor: readonly Branch[],
  ) {}

  private piece(start: number, end: number): Piece {
    return new Range(this.bytes.subarray(start, end));
  }

  delta(cell: number, start: number, end: number): void {
    let piece: Piece | undefined;
    for (const { cells, output } of this.cutFor)
      if (cells.has(cell)) output?.delta(cell, (piece ??= this.piece(start, end)));
  }

  full(cell: number, start: number, end: number): void {
    if (this.cutFor.length) (this.fulls ??= new Map()).set(cell, { piece: this.piece(start, end), sentTo: [] });
  }

  view(id: number, fresh: boolean, cells: number[]): void {
    const viewer = this.viewers.get(id);
    if (!viewer) return;
    const [before, after] = [new Set(viewer.cells), new Set(cells)];
    const gained = cells.filter((cell) => !before.has(cell));
    const lost = viewer.cells.filter((cell) => !after.has(cell));
    viewer.cells = cells;
    for (const [branch, isWaiting] of viewer.watchers) {
      const isFresh = fresh && isWaiting;
      if (isFresh || !cells.length) viewer.watchers.set(branch, !isFresh);
      count(branch, gained, 1);
      count(branch, lost, -1);
      for (const cell of isFresh ? cells : gained) this.copy(cell, branch);
      branch.output?.view(id, isFresh, cells.map(withId));
    }
  }

  private copy(cell: number, branch: Branch): void {
    const full = this.fulls?.get(cell);
    if (!full || full.sentTo.includes(branch)) return;
    full.sentTo.push(branch);
    branch.output?.full(cell, full.piece);
  }

  event(ids: number[], start: number, end: number): void {
    for (const { cells, output } of this.cutFor) {
      const seen = ids.filter((id) => cells.has(id));
      if (seen.length) output?.event(seen.map(withId), this.piece(start, end));
    }
  }

  input(viewer: number, id: number, rejection: string | undefined): void {
    for (const { output } of this.watchersOf(viewer)) output?.input(viewer, id, rejection);
  }

  controls(viewer: number, id: number): void {
    for (const { output } of this.watchersOf(viewer)) output?.controls(viewer, id);
  }

  private watchersOf(viewer: number): Iterable<Branch> {
    return (this.cutFor.length && this.viewers.get(viewer)?.watchers.keys()) || NOBODY;
  }
}
