import { type Clock, every } from '../wire/clock.js';
import { readWorldFrame, type WorldFrameVisitor } from '../wire/world-frame.js';
import { type FeedCell, type FrameSink, Subscriber } from './subscriber.js';

/** A client with more than this waiting to leave is skipped. */
export const MAX_BACKLOG_BYTES = 256 * 1024;
/** A client that is skipped for this long is disconnected. */
export const MAX_STALL_MS = 30_000;
const DRAIN_CHECK_MS = 100;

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
  private readonly viewers = new Map<number, Set<Subscriber>>();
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
    this.viewers.set(viewer, (this.viewers.get(viewer) ?? new Set()).add(subscriber));
    this.source.watch(viewer);
    return () => this.remove(subscriber);
  }

  private remove(subscriber: Subscriber): void {
    const others = this.viewers.get(subscriber.viewer);
    if (!others?.delete(subscriber)) return;
    this.endStall(subscriber);
    this.leaveCells(subscriber);
    if (others.size) return;
    this.viewers.delete(subscriber.viewer);
    this.source.unwatch(subscriber.viewer);
  }

  receive(bytes: Uint8Array): void {
    this.frames++;
    this.bytes = bytes;
    const header = readWorldFrame(bytes, this.source.epoch, this);
    for (const cell of this.loose.splice(0)) if (!cell.subscribers.size) this.cells.delete(cell.id);
    if (!header) return;
    for (const subscribers of this.viewers.values()) {
      for (const subscriber of subscribers) {
        subscriber.pass(bytes, header, this.frames, this.source.tickMs);
        if (subscriber.isOverfull) this.giveUp(subscriber);
        else if (subscriber.state === 'live' && subscriber.sink.backlog() > MAX_BACKLOG_BYTES + subscriber.freshBytes)
          this.stall(subscriber);
      }
    }
  }

  private stall(subscriber: Subscriber): void {
    const since = this.clock.now();
    subscriber.state = 'stalled';
    const check = (): void => {
      if (subscriber.sink.backlog() < MAX_BACKLOG_BYTES / 4) {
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

  private leaveCells(subscriber: Subscriber): void {
    for (const cell of subscriber.cells) {
      cell.subscribers.delete(subscriber);
      if (!cell.subscribers.size) this.loose.push(cell);
    }
  }

  private cell(id: number): FeedCell {
    let cell = this.cells.get(id);
    if (!cell) {
      cell = { id, subscribers: new Set(), deltaFrame: -1, deltaStart: 0, deltaEnd: 0, fullStart: 0, fullEnd: 0 };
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
    for (const subscriber of this.viewers.get(viewer) ?? []) {
      this.leaveCells(subscriber);
      subscriber.setView(cells, fresh);
      for (const cell of cells) cell.subscribers.add(subscriber);
    }
  }

  event(ids: number[], start: number, end: number): void {
    // A copy, or a skipped client's events would keep whole frames alive.
    const event = new Uint8Array(this.bytes.subarray(start, end));
    for (const id of ids) for (const subscriber of this.cells.get(id)?.subscribers ?? []) subscriber.addEvent(event);
  }

  input(viewer: number, id: number, rejection: string | undefined): void {
    for (const subscriber of this.viewers.get(viewer) ?? []) subscriber.acknowledgeInput(id, rejection);
  }

  controls(viewer: number, id: number): void {
    for (const subscriber of this.viewers.get(viewer) ?? []) subscriber.lastControls = id;
  }
}
