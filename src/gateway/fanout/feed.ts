import { type Clock, every } from '../../base/clock.js';
import { drain } from '../../game/tables/bag.js';
import { BitWriter } from '../../wire/codecs/bits.js';
import { MALFORMED, readWorldFrame, type WorldFrameVisitor } from '../../wire/frames/world-frame.js';
import { type FeedCell, type FrameSink, HEADROOM, Subscriber } from './subscriber.js';

/** A client with more than this waiting to leave is skipped. */
export const MAX_BACKLOG_BYTES = 256 * 1024;
/** A client that is skipped, and takes nothing of what waits for this long, is disconnected. */
export const MAX_STALL_MS = 30_000;
const DRAIN_CHECK_MS = 100;
/** Frames are written in runs of about this size, and then sent. A system call between two would evict the cells. */
const RUN_BYTES = 32 * 1024;

const out = new BitWriter(2 * RUN_BYTES);

/** What a feed needs of its world. */
export interface FeedSource {
  readonly epoch: number;
  readonly tickMs: number | undefined;
  /** Asks for a viewer's whole view in the next frame, and its changes after that. */
  watch(viewer: number): void;
  unwatch(viewer: number): void;
}

/** Fans one world's frames out to the clients of this gateway, for one epoch. */
export class Feed implements WorldFrameVisitor {
  private readonly viewers = new Map<number, Subscriber[]>();
  /** All subscribers. It is made anew after a change, so that a frame can go through it whatever a sink does. */
  private all: readonly Subscriber[] | undefined;
  private readonly cells = new Map<number, FeedCell>();
  private readonly stalls = new Map<Subscriber, () => void>();
  /** The cells that the frame being read may have left without a subscriber. */
  private readonly loose: FeedCell[] = [];
  private frames = 0;
  private bytes: Uint8Array = new Uint8Array();

  constructor(
    private readonly source: FeedSource,
    private readonly clock: Clock,
  ) {}

  /** The result unsubscribes. */
  subscribe(viewer: number, sink: FrameSink): () => void {
    const subscriber = new Subscriber(viewer, sink);
    this.viewers.set(viewer, [...(this.viewers.get(viewer) ?? []), subscriber]);
    this.all = undefined;
    this.source.watch(viewer);
    return () => this.remove(subscriber);
  }

  private remove(subscriber: Subscriber): void {
    if (subscriber.state === 'gone') return;
    subscriber.state = 'gone';
    subscriber.setView([], false, this.loose);
    this.endStall(subscriber);
    this.all = undefined;
    const others = (this.viewers.get(subscriber.viewer) ?? []).filter((other) => other !== subscriber);
    this.viewers.set(subscriber.viewer, others);
    if (others.length) return;
    this.viewers.delete(subscriber.viewer);
    this.source.unwatch(subscriber.viewer);
  }

  receive(bytes: Uint8Array): void {
    this.frames++;
    this.bytes = bytes;
    const header = readWorldFrame(bytes, this.source.epoch, this);
    if (this.loose.length) for (const cell of drain(this.loose)) if (!cell.subscribers.size) this.cells.delete(cell.id);
    if (!header) return;
    const all = (this.all ??= [...this.viewers.values()].flat());
    for (let from = 0, to = 0; from < all.length; from = to) {
      out.bits(0, 8 * HEADROOM);
      for (; to < all.length && out.length < RUN_BYTES; to++) {
        all[to].pass(out, bytes, header, this.frames, this.source.tickMs);
        all[to].runEnd = out.length;
      }
      const run = out.borrow();
      for (let i = from, start = HEADROOM; i < to; start = all[i++].runEnd) this.send(all[i], run, start);
    }
  }

  private send(subscriber: Subscriber, run: Uint8Array, start: number): void {
    const { sink, runEnd } = subscriber;
    if (subscriber.state === 'gone') return;
    if (runEnd > start) {
      if (subscriber.lane?.send(run, start, runEnd)) return;
      sink.send(run.subarray(start, runEnd));
    }
    if (subscriber.isOverfull) this.giveUp(subscriber);
    else if (subscriber.state === 'live' && sink.backlog() > MAX_BACKLOG_BYTES + subscriber.freshBytes)
      this.stall(subscriber);
  }

  private stall(subscriber: Subscriber): void {
    let since = this.clock.now();
    let least = subscriber.sink.backlog();
    subscriber.state = 'stalled';
    const check = (): void => {
      const backlog = subscriber.sink.backlog();
      if (backlog < least) [least, since] = [backlog, this.clock.now()];
      if (backlog < MAX_BACKLOG_BYTES / 4) {
        this.endStall(subscriber);
        subscriber.state = 'waiting';
        this.source.watch(subscriber.viewer);
      } else if (this.clock.now() - since >= MAX_STALL_MS) this.giveUp(subscriber);
    };
    this.stalls.set(subscriber, every(this.clock, DRAIN_CHECK_MS, check));
  }

  private endStall(subscriber: Subscriber): void {
    this.stalls.get(subscriber)?.();
    this.stalls.delete(subscriber);
  }

  private giveUp(subscriber: Subscriber): void {
    this.remove(subscriber);
    subscriber.sink.giveUp();
  }

  private cell(id: number): FeedCell {
    let cell = this.cells.get(id);
    if (!cell) {
      cell = {
        id,
        subscribers: new Set(),
        marked: false,
        held: false,
        deltaFrame: -1,
        deltaStart: 0,
        deltaEnd: 0,
        fullStart: 0,
        fullEnd: 0,
      };
      this.cells.set(id, cell);
      this.loose.push(cell);
    }
    return cell;
  }

  delta(id: number, start: number, end: number): void {
    const cell = this.cells.get(id);
    if (!cell) return;
    cell.deltaFrame = this.frames;
    cell.deltaStart = start;
    cell.deltaEnd = end;
  }

  full(id: number, start: number, end: number): void {
    const cell = this.cell(id);
    cell.fullStart = start;
    cell.fullEnd = end;
  }

  view(viewer: number, fresh: boolean, ids: number[]): void {
    const cells = ids.map((id) => this.cell(id));
    for (const cell of cells) cell.marked = true;
    for (const subscriber of this.viewers.get(viewer) ?? []) subscriber.setView(cells, fresh, this.loose);
    for (const cell of cells) cell.marked = false;
  }

  event(ids: number[], start: number, end: number): void {
    // A copy, or a skipped client's events would keep whole frames alive.
    const event = new Uint8Array(this.bytes.subarray(start, end));
    for (const id of ids) for (const subscriber of this.cells.get(id)?.subscribers ?? []) subscriber.addEvent(event);
  }

  input(viewer: number, id: number, rejection: string | undefined): void {
    for (const subscriber of this.viewers.get(viewer) ?? []) {
      if (id !== MALFORMED) subscriber.acknowledgeInput(id, rejection);
      else if (subscriber.state !== 'new') subscriber.sink.malformed?.(rejection as string);
    }
  }

  controls(viewer: number, id: number): void {
    for (const subscriber of this.viewers.get(viewer) ?? []) subscriber.lastControls = id;
  }
}
