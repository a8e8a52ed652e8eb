import type { Clock } from './clock.js';

/** A clock that moves only when it is stepped. */
export class SteppedClock implements Clock {
  /** The date at which `now` was 0. */
  zeroDate = Date.now();
  protected time = 0;
  protected timers: { due: number; action: () => void }[] = [];

  now(): number {
    return this.time;
  }

  date(): number {
    return Math.floor(this.zeroDate + this.time);
  }

  /** When the next timer is due. */
  get nextDue(): number {
    return this.timers[0]?.due ?? Infinity;
  }

  after(ms: number, action: () => void): () => void {
    return this.at(this.time + Math.max(0, ms), action);
  }

  at(moment: number, action: () => void): () => void {
    const timer = { due: moment, action };
    this.timers.splice(this.timers.findLastIndex(({ due }) => due <= timer.due) + 1, 0, timer);
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  }

  /** Moves time on to a moment, running each timer at its own moment. */
  advanceTo(end: number): void {
    while (this.timers.length && this.timers[0].due <= end) {
      const [{ due, action }] = this.timers.splice(0, 1);
      this.time = Math.max(this.time, due);
      action();
    }
    this.time = Math.max(this.time, end);
  }
}
