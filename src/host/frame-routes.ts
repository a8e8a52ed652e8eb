import { BitWriter } from '../wire/codecs/bits.js';
import { FrameSplitter } from '../wire/frames/frame-splitter.js';
import type { Sender } from './sender.js';

/** Who watches which of one world's viewers, and so where its frames go. */
export class FrameRoutes {
  private readonly watched = new Map<Sender, Set<number>>();
  /** Absent when there is only ever one sender that watches, whose frames then need not be read. */
  private readonly splitter: FrameSplitter<Sender> | undefined;
  private only: Sender | undefined;

  constructor(
    private readonly key: number,
    epoch: number,
    mayHaveSeveral: boolean,
  ) {
    this.splitter = mayHaveSeveral ? new FrameSplitter(epoch) : undefined;
  }

  watch(sender: Sender, viewer: number): void {
    this.watched.set(sender, (this.watched.get(sender) ?? new Set<number>()).add(viewer));
    this.splitter?.watch(sender, viewer);
    this.only = sender;
  }

  /** Returns whether nobody watches that viewer now. */
  unwatch(sender: Sender, viewer: number): boolean {
    const viewers = this.watched.get(sender);
    if (viewers?.delete(viewer) && !viewers.size) this.watched.delete(sender);
    return this.splitter?.unwatch(sender, viewer) ?? true;
  }

  viewersOf(sender: Sender): number[] {
    return [...(this.watched.get(sender) ?? [])];
  }

  get isCongested(): boolean {
    return [...this.watched.keys()].some(({ line }) => line.isCongested());
  }

  send(frame: Uint8Array | BitWriter): void {
    const { key, splitter } = this;
    if (!splitter) this.only?.reports.pack(key, 0, frame);
    else splitter.split(frame instanceof BitWriter ? frame.borrow() : frame, (to, cut) => to.reports.pack(key, 0, cut));
  }
}
