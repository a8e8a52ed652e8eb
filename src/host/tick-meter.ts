/** How often a host says how loaded it is. */
export const LOAD_REPORT_MS = 1000;
/** Far more phases than tick between two reports, unless nobody takes the reports. */
const MAX_TICKS = 4096;

/** How a host has fared since it last said. */
export interface HostLoad {
  /** The share of the time in which it was not waiting for work, from 0 to 1. */
  readonly busy: number;
  /** How long after they were due its ticks began, on average. */
  readonly lateMs: number;
  /** How long each tick took, of all the worlds in one phase: their rules, frames and journals. */
  readonly ticksMs: readonly number[];
}

export class TickMeter {
  private readonly ticksMs: number[] = [];
  private lateMs = 0;

  note(tookMs: number, lateMs: number): void {
    if (this.ticksMs.length >= MAX_TICKS) return;
    this.ticksMs.push(tookMs);
    this.lateMs += Math.max(0, lateMs);
  }

  take(busy: number): HostLoad {
    const lateMs = this.lateMs / Math.max(1, this.ticksMs.length);
    this.lateMs = 0;
    return { busy, lateMs, ticksMs: this.ticksMs.splice(0) };
  }
}
