import { systemClock } from '../../../src/base/clock.js';
import { ManualClock } from './manual-clock.js';

/** Shorter waits only batch work. */
const SHORTEST_DEADLINE_MS = 100;

/** A clock for a whole server: inputs flow by themselves, and no deadline passes until a test steps it. */
export class DeadlineClock extends ManualClock {
  private readonly waits = new Set<{ ms: number }>();

  override after(ms: number, action: () => void) {
    if (ms < SHORTEST_DEADLINE_MS) return systemClock.after(ms, action);
    const wait = { ms };
    this.waits.add(wait);
    const cancel = super.after(ms, () => {
      this.waits.delete(wait);
      action();
    });
    return () => {
      this.waits.delete(wait);
      cancel();
    };
  }

  /** Whether a timer of just this length is running. */
  isWaiting(ms: number) {
    return [...this.waits].some((wait) => wait.ms === ms);
  }
}
