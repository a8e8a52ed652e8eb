import type { Clock } from '../../base/clock.js';
import type { Log } from '../../base/log.js';

export type DropCause = 'forged' | 'replayed' | 'cut' | 'oversized' | 'malformed' | 'unknown';

const REPORT_MS = 60_000;
/** Networks copy packets, and a link that has just closed is still sent a few. */
const HARMLESS: readonly DropCause[] = ['replayed', 'unknown'];

/** Counts the links' packets that were dropped. The log hears of them at most once a minute. */
export class DropCounts {
  readonly totals: Record<DropCause, number> = {
    forged: 0,
    replayed: 0,
    cut: 0,
    oversized: 0,
    malformed: 0,
    unknown: 0,
  };
  private reportedAt = -Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  count(cause: DropCause): void {
    this.totals[cause]++;
    if (HARMLESS.includes(cause) || this.clock.now() - this.reportedAt < REPORT_MS) return;
    this.reportedAt = this.clock.now();
    const counts = Object.entries(this.totals).filter(([, count]) => count);
    this.log.warn(`Packets dropped since the start: ${counts.map(([name, count]) => `${count} ${name}`).join(', ')}`);
  }
}
