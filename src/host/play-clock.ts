import type { Clock } from '../wire/clock.js';

/** The time of a world that does not tick, and the alarm that wakes it for its next timer. */
export class PlayClock {
  /** The host clock's reading at the world's time 0. */
  private zero = 0;
  private due = Infinity;
  private cancel: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    time: number,
    private readonly ring: () => void,
  ) {
    this.resumeAt(time);
  }

  get now(): number {
    return Math.floor(this.clock.now() - this.zero);
  }

  /** Goes on from this time, however long the world has stood still. */
  resumeAt(time: number): void {
    this.zero = this.clock.now() - time;
  }

  /** Replaces the alarm. `Infinity` turns it off. */
  wakeAt(time: number): void {
    const due = Math.ceil(time);
    if (due === this.due) return;
    this.cancel?.();
    this.due = due;
    if (due === Infinity) return;
    this.cancel = this.clock.after(this.zero + due - this.clock.now(), () => {
      this.due = Infinity;
      this.ring();
    });
  }
}
