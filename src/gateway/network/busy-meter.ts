import { performance } from 'node:perf_hooks';

/** Above this share of its time, a process takes no more links. */
const MAX_BUSY = 0.6;
/** A reading covers at least this long. */
const WINDOW_MS = 250;

/** How much of its time this thread has work, or waits for a core to do it on. */
export class BusyMeter {
  private busy = 0;
  private from = performance.eventLoopUtilization();
  private sleptBefore = 0;

  /** `sleptMs` counts the time for which the thread has blocked itself. */
  constructor(private readonly sleptMs: () => number = () => 0) {}

  /** From 0 to 1. It is of the time since an earlier call, so call it now and then. */
  read(): number {
    const { active, idle } = performance.eventLoopUtilization(this.from);
    if (active + idle < WINDOW_MS) return this.busy;
    this.busy = Math.max(0, active - (this.sleptMs() - this.sleptBefore)) / (active + idle);
    this.from = performance.eventLoopUtilization();
    this.sleptBefore = this.sleptMs();
    return this.busy;
  }

  readonly isBusy = (): boolean => this.read() > MAX_BUSY;
}
