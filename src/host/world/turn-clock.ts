import type { Clock } from '../../base/clock.js';

const MIN_STAGE_MS = 1000;
const STAGE_SHARE = 1 / 20;

/**
 * When to wake for a timer. The wait goes in stages, each of them journalled, so that a crash does not start it again.
 * Stages grow with the wait, so a timer of a day takes some 190 records.
 */
export function wakeFor(time: number, due: number): number {
  return Math.min(due, time + Math.max(MIN_STAGE_MS, (due - time) * STAGE_SHARE));
}

/** The time of a world that does not tick, and the alarm that wakes it for its next timer. */
export class TurnClock {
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
    // Rounding could leave the time a hair short at the very moment of an alarm, which would then ring again and again.
    return Math.floor(this.clock.now() - this.zero + 1e-6);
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
