import type { SeatProbe } from '../../client/seat/live-seat.js';
import { Flag } from '../../wire/frames/client-frame.js';
import type { DecodedFrame } from '../../wire/frames/client-state.js';
import type { ClientInput } from '../../wire/messages/input.js';
import type { RunTotals } from './measures.js';

const MAX_UNANSWERED = 4096;

/** When each input of one kind left, until a frame acknowledges it. */
class Unanswered {
  private readonly sentAt = new Map<number, number>();

  add(id: number): void {
    if (this.sentAt.size < MAX_UNANSWERED) this.sentAt.set(id, performance.now());
  }

  /** An acknowledgement covers all the ids up to its own. */
  answer(last: number | undefined, now: number, waits: { add(ms: number): void }): void {
    if (last === undefined) return;
    for (const id of this.sentAt.keys()) {
      if (id > last) return;
      waits.add(now - (this.sentAt.get(id) as number));
      this.sentAt.delete(id);
    }
  }

  clear(): void {
    this.sentAt.clear();
  }
}

/** Times the inputs and frames of one seat. */
export class SeatMeter implements SeatProbe {
  private readonly unanswered = { input: new Unanswered(), controls: new Unanswered() };
  private lastFrameAt = performance.now();
  private isPaused = false;

  constructor(
    private readonly totals: RunTotals,
    private readonly thinks: boolean,
  ) {}

  sent({ kind, id }: ClientInput, bytes: number): void {
    this.totals.measures.bytesSent += bytes;
    if (this.thinks) this.unanswered[kind].add(id);
  }

  /** A seat that only follows decodes just the fresh frames, which it needs to learn its epoch. */
  skips(frame: Uint8Array): boolean {
    if (this.thinks || frame[0] & Flag.fresh) return false;
    this.count(frame.length);
    return true;
  }

  private count(bytes: number): void {
    const { measures } = this.totals;
    const now = performance.now();
    measures.frames++;
    measures.bytesReceived += bytes;
    if (!this.isPaused) measures.frameGaps.add(now - this.lastFrameAt);
    this.lastFrameAt = now;
  }

  received({ fresh, lastInput, lastControls }: DecodedFrame, bytes: number): void {
    const { measures } = this.totals;
    const { input, controls } = this.unanswered;
    this.count(bytes);
    input.answer(lastInput, this.lastFrameAt, measures.inputLatency);
    controls.answer(lastControls, this.lastFrameAt, measures.controlLatency);
    // What was sent before a reconnection or a recovery is never answered.
    if (fresh) for (const unanswered of [input, controls]) unanswered.clear();
  }

  /** A pause says nothing of the server's speed, so no gap or latency spans one. */
  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.lastFrameAt = performance.now();
    for (const unanswered of Object.values(this.unanswered)) unanswered.clear();
  }

  /** Counts the wait for the next frame if it is overdue, or a server that stalled for good would show no gap. */
  finish(tickMs: number): void {
    const gap = performance.now() - this.lastFrameAt;
    if (gap > 2 * tickMs && !this.isPaused) this.totals.measures.frameGaps.add(gap);
  }
}
