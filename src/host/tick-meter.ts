import type { HostLoad } from './protocol/messages.js';

/** Far more phases than tick between two reports, unless nobody takes the reports. */
const MAX_TICKS = 4096;

export class TickMeter {
  private readonly ticksMs: number[] = [];
  private lateMs = 0;

  note(tookMs: number, lateMs: number): void {
    if (this.ticksMs.length >= MAX_TICKS) return;
    this.ticksMs.push(tookMs);
    this.lateMs += Math.max(0, lateMs);
  }

  take(busy: number): Omit<HostLoad, 'commits'> {
    const lateMs = this.lateMs / Math.max(1, this.ticksMs.length);
    this.lateMs = 0;
    return { busy, lateMs, ticksMs: this.ticksMs.splice(0) };
  }
}
