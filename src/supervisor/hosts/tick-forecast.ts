/** Inputs leave this long before the tick that they are for: enough for a late timer, the pipe and their decoding. */
const LEAD_MS = 3;
/** A timer may fire this much too soon. */
const EARLY_MS = 1;
/** How fast two clocks may drift apart. */
const DRIFT = 1e-4;

/** When a host will next tick a world, by the server's clock. */
export class TickForecast {
  /** The server's clock less the host's. A batch that was read late would make it too large, so the least is kept. */
  private offset = Infinity;
  private heardAt = 0;
  /** It may be past. */
  nextTick = -Infinity;
  /** When the tick was due that the newest batch tells of, if it tells of one. */
  private lastTick = -Infinity;

  /** `sentAt` and `nextTick` are by the host's clock. */
  note(now: number, sentAt: number, nextTick: number): void {
    this.offset = Math.min(this.offset + (now - this.heardAt) * DRIFT, now - sentAt);
    this.heardAt = now;
    this.lastTick = this.nextTick <= now + EARLY_MS ? this.nextTick : -Infinity;
    this.nextTick = Number.isFinite(nextTick) ? nextTick + this.offset : -Infinity;
  }

  /** Until when inputs can be held back and still make the next tick. It may be past. */
  get lastCall(): number {
    return this.nextTick - LEAD_MS;
  }

  /** The same for one world, whose frame the newest batch has. A host's other worlds may tick sooner. */
  lastCallAfterFrame(tickMs: number): number {
    return this.lastTick + tickMs - LEAD_MS;
  }
}
