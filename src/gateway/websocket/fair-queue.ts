/** How much of one connection's work is done before the others get their turn. */
export const TURN_SIZE = 32;

/**
 * Spreads a burst from one connection over turns of the event loop. One read can hold ten thousand small messages, and
 * handling them all at once kept every player's frames waiting for most of a second.
 */
export class FairQueue {
  private used = 0;
  private readonly waiting: { cost: number; work(): void }[] = [];
  private next = 0;

  /** The source is paused while work waits, so what waits is bounded by one read. */
  constructor(private readonly source: { pause(): void; resume(): void }) {}

  /** A read has come, which begins a turn. */
  refill(): void {
    if (!this.waiting.length) this.used = 0;
  }

  /** Does the work now, or in order in a later turn. */
  pass(cost: number, work: () => void): void {
    if (!this.waiting.length && (this.used += cost) <= TURN_SIZE) return work();
    if (this.waiting.push({ cost, work }) > 1) return;
    this.source.pause();
    setImmediate(this.takeTurn);
  }

  private readonly takeTurn = (): void => {
    const { waiting } = this;
    for (this.used = 0; this.used < TURN_SIZE && this.next < waiting.length; this.next++) {
      this.used += waiting[this.next].cost;
      waiting[this.next].work();
    }
    if (this.next < waiting.length) return void setImmediate(this.takeTurn);
    waiting.length = this.next = 0;
    this.source.resume();
  };
}
