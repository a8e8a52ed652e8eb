import { type Clock, every } from '../../base/clock.js';

/** For all the connections of one process. */
export const MAX_EARLY_BYTES = 64 * 2 ** 20;
const CHECK_MS = 1000;

/** A connection that may keep what has come out of order. */
export interface EarlyHolder {
  readonly earlyBytes: number;
  /** Changes whenever a message is delivered. */
  readonly bytesDelivered: number;
  dropForGap(): void;
}

/** Bounds, in size and in time, what connections keep while they wait for an earlier message. */
export class EarlyMessages {
  private readonly holders = new Map<EarlyHolder, { bytes: number; delivered: number; checks: number }>();
  private bytes = 0;
  private stopChecking: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly maxWaitMs: number,
    private readonly maxBytes = MAX_EARLY_BYTES,
  ) {}

  /** Call it after anything has come. Past the bound, whoever keeps the most is dropped. */
  note(holder: EarlyHolder): void {
    const bytes = holder.earlyBytes;
    if (!bytes) return this.forget(holder);
    const held = this.holders.get(holder) ?? { bytes: 0, delivered: holder.bytesDelivered, checks: 0 };
    this.holders.set(holder, held);
    this.bytes += bytes - held.bytes;
    held.bytes = bytes;
    this.stopChecking ??= every(this.clock, CHECK_MS, () => this.check());
    if (this.bytes > this.maxBytes) this.drop([...this.holders].reduce((a, b) => (b[1].bytes > a[1].bytes ? b : a))[0]);
  }

  forget(holder: EarlyHolder): void {
    const held = this.bytes && this.holders.get(holder);
    if (!held) return;
    this.bytes -= held.bytes;
    this.holders.delete(holder);
    if (this.holders.size) return;
    this.stopChecking?.();
    this.stopChecking = undefined;
  }

  private drop(holder: EarlyHolder): void {
    this.forget(holder);
    holder.dropForGap();
  }

  private check(): void {
    for (const [holder, held] of this.holders) {
      held.checks = holder.bytesDelivered === held.delivered ? held.checks + 1 : 0;
      held.delivered = holder.bytesDelivered;
      if (!holder.earlyBytes) this.forget(holder);
      else if (held.checks * CHECK_MS >= this.maxWaitMs) this.drop(holder);
    }
  }
}
