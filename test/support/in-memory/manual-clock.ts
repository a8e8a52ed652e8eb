import { SteppedClock } from '../../../src/base/stepped-clock.js';

/** A stepped clock for code that awaits, and that may be held up. */
export class ManualClock extends SteppedClock {
  /** How many timers are set. */
  get pending() {
    return this.timers.length;
  }

  advance(ms: number) {
    this.advanceTo(this.time + ms);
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
