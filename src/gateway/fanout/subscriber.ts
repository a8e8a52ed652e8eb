import type { BitWriter } from '../../wire/codecs/bits.js';
import { Flag } from '../../wire/frames/client-frame.js';
import type { FrameHeader } from '../../wire/frames/world-frame.js';

/** A cell of a world, with where its delta and its full copy lie in the frame being passed on. */
export interface FeedCell {
  readonly id: number;
  readonly subscribers: Set<Subscriber>;
  /** For whoever compares two lists of cells. */
  marked: boolean;
  held: boolean;
  deltaFrame: number;
  deltaStart: number;
  deltaEnd: number;
  fullStart: number;
  fullEnd: number;
}

/** Where one client's frames go. */
export interface FrameSink {
  /** `frame` is overwritten after the call. */
  send(frame: Uint8Array): void;
  /**
   * Sends the frame that lies in a part of `run`, if there is no backlog and that can be done with no copy. It may
   * overwrite the `HEADROOM` bytes before it. If it returns false, the sink's own `send` is called.
   */
  readonly lane?: { send(run: Uint8Array, start: number, end: number): boolean };
  /** The bytes that were sent and have not yet left. */
  backlog(): number;
  /** The client has fallen too far behind to be caught up. */
  giveUp(): void;
  /** The world could not decode what the client sent. */
  malformed?(reason: string): void;
}

export const HEADROOM = 4;

/** The most that is kept for a client that is being skipped: bytes of events, and of rejections. */
export const MAX_PENDING_BYTES = 2 ** 20;

/** The most flags that are written as one number. */
const FLAGS_AT_ONCE = 24;

/** Writes whether each of the first `count` cells has a delta in this frame, and then those deltas. */
function writeDeltas(
  out: BitWriter,
  bytes: Uint8Array,
  cells: readonly FeedCell[],
  count: number,
  frame: number,
): void {
  for (let from = 0; from < count; from += FLAGS_AT_ONCE) {
    const to = Math.min(count, from + FLAGS_AT_ONCE);
    let flags = 0;
    for (let i = from; i < to; i++) flags = (flags << 1) | +(cells[i].deltaFrame === frame);
    out.bits(flags, to - from);
  }
  for (let i = 0; i < count; i++) {
    const { deltaFrame, deltaStart, deltaEnd } = cells[i];
    if (deltaFrame === frame) out.raw(bytes, deltaStart, deltaEnd);
  }
}

/** Joins the cells that one client sees into its frame. It copies bytes, and knows nothing of rows. */
export class Subscriber {
  /** `new` before the first frame. A `stalled` client is skipped until it drains, and is then `waiting` for a fresh view. */
  state: 'new' | 'live' | 'stalled' | 'waiting' | 'gone' = 'new';
  readonly lane: FrameSink['lane'];
  /** In the client's own order: those that it has kept, and then the `gained` last ones. */
  cells: FeedCell[] = [];
  /** The size of the last fresh frame, which may take a while to leave. */
  freshBytes = 0;
  /** Where its frame ends in the run of frames being sent. */
  runEnd = 0;
  lastControls: number | undefined;
  /** The last event given to this client, so that one aimed at two of its cells arrives once. */
  lastEvent: Uint8Array | undefined;
  private gained = 0;
  private kept: boolean[] | undefined;
  private fresh = false;
  private events: Uint8Array[] | undefined;
  private readonly rejections: [id: number, reason: string][] = [];
  private lastInput: number | undefined;
  private pendingBytes = 0;
  private tick = 0;
  private time = 0;

  constructor(
    readonly viewer: number,
    readonly sink: FrameSink,
  ) {
    this.lane = sink.lane;
  }

  get isOverfull(): boolean {
    return this.state !== 'live' && !this.fresh && this.pendingBytes > MAX_PENDING_BYTES;
  }

  /** `cells` must be the only ones that are marked. Those that lose their last subscriber are added to `loose`. */
  setView(cells: readonly FeedCell[], hasAllCopies: boolean, loose: FeedCell[]): void {
    const before = this.cells;
    const after: FeedCell[] = [];
    for (const cell of before) {
      cell.held = cell.marked;
      if (cell.marked) after.push(cell);
      else if (cell.subscribers.delete(this) && !cell.subscribers.size) loose.push(cell);
    }
    const keptCount = after.length;
    for (const cell of cells) {
      if (!cell.held) {
        after.push(cell);
        cell.subscribers.add(this);
      }
      cell.held = false;
    }
    if (this.state === 'live' && !cells.length) this.state = 'waiting';
    if (this.state === 'live') {
      this.cells = after;
      this.gained = after.length - keptCount;
      this.kept = this.gained || keptCount < before.length ? before.map(({ marked }) => marked) : undefined;
      return;
    }
    this.cells = [...cells];
    this.fresh = hasAllCopies && this.state !== 'stalled';
    this.gained = this.fresh ? cells.length : 0;
  }

  addEvent(event: Uint8Array): void {
    if (event === this.lastEvent) return;
    this.lastEvent = event;
    (this.events ??= []).push(event);
    this.pendingBytes += event.length + 16;
  }

  /** A client sends nothing before its first frame, so anything acknowledged by then was another connection's. */
  acknowledgeInput(id: number, rejection: string | undefined): void {
    if (this.state === 'new') return;
    this.lastInput = id;
    if (rejection === undefined) return;
    this.rejections.push([id, rejection]);
    this.pendingBytes += rejection.length + 16;
  }

  /** Writes the client's part of the world's frame numbered `frame`, if there is anything in it. */
  pass(out: BitWriter, bytes: Uint8Array, header: FrameHeader, frame: number, tickMs: number | undefined): void {
    const { cells, events, fresh, kept } = this;
    if (this.state !== 'live' && !fresh) return;
    const keptCount = cells.length - this.gained;
    const onBeat = !fresh && header.tick === this.tick + 1 && header.time === this.time + (tickMs ?? 0);
    let flags = fresh ? Flag.fresh | Flag.view : kept ? Flag.view : 0;
    if (this.lastInput !== undefined) flags |= Flag.inputs;
    if (this.lastControls !== undefined && this.state !== 'new') flags |= Flag.controls;
    if (events) flags |= Flag.events;
    if (!flags && header.tick === this.tick && !cells.some((cell) => cell.deltaFrame === frame)) return;

    const start = out.length;
    out.bits(onBeat ? flags : flags | Flag.clock, 8);
    out.uint(header.epoch);
    if (!onBeat) {
      out.uint(header.tick, 8);
      out.float(header.time);
    }
    if (kept && !fresh) for (const keep of kept) out.flag(keep);
    if (flags & Flag.view) out.uint(this.gained);
    if (this.lastInput !== undefined) this.writeInputs(out, this.lastInput);
    if (flags & Flag.controls) out.uint(this.lastControls as number, 8);
    if (events) out.uint(events.length);
    writeDeltas(out, bytes, cells, keptCount, frame);
    for (let i = keptCount; i < cells.length; i++) out.raw(bytes, cells[i].fullStart, cells[i].fullEnd);
    if (events) for (const event of events) out.raw(event);
    out.align();

    if (fresh) this.freshBytes = out.length - start;
    this.state = 'live';
    this.fresh = false;
    this.kept = undefined;
    this.gained = 0;
    this.lastInput = undefined;
    this.lastControls = undefined;
    this.pendingBytes = 0;
    this.events = undefined;
    this.tick = header.tick;
    this.time = header.time;
  }

  private writeInputs(out: BitWriter, last: number): void {
    out.uint(last, 8);
    out.uint(this.rejections.length);
    for (const [id, reason] of this.rejections.splice(0)) {
      out.uint(id, 8);
      out.text(reason);
    }
  }
}
