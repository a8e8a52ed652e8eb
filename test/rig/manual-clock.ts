import type { Clock } from '../../src/wire/clock.js';

/** A clock that moves only when a test steps it. */
export class ManualClock implements Clock {
  private time = 0;
  private timers: { due: number; action: () => void }[] = [];

  now() {
    return this.time;
  }

  after(ms: number, action: () => void) {
    const timer = { due: this.time + Math.max(0, ms), action };
    this.timers.splice(this.timers.findLastIndex(({ due }) => due <= timer.due) + 1, 0, timer);
    return () => {
      this.timers = this.timers.filter((other) => other !== timer);
    };
  }

  /** Moves time on, running each timer at its own moment. */
  advance(ms: number) {
    const end = this.time + ms;
    while (this.timers.length && this.timers[0].due <= end) {
      const [{ due, action }] = this.timers.splice(0, 1);
      this.time = Math.max(this.time, due);
      action();
    }
    this.time = Math.max(this.time, end);
  }

  /** Like `advance`, but lets promises settle after each timer. */
  async run(ms: number) {
    const end = this.time + ms;
    await new Promise(setImmediate);
    while (this.timers.length && this.timers[0].due <= end) {
      this.advance(Math.max(0, this.timers[0].due - this.time));
      await new Promise(setImmediate);
    }
    this.time = Math.max(this.time, end);
  }

  /** Moves time on with no timer running, as when a process is stalled. */
  stall(ms: number) {
    this.time += ms;
  }
}
