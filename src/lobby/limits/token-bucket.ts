import type { Clock } from '../../base/clock.js';

/** A sum of fractions of a millisecond may come out this much too large. */
const ROUNDING_MS = 1e-4;

/** Allows `size` things at once, and then one every `refillMs`. */
export class TokenBucket {
  private fullAt = -Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly size: number,
    private readonly refillMs: number,
  ) {}

  get isFull(): boolean {
    return this.fullAt <= this.clock.now();
  }

  /** How long it is until one more is allowed. */
  get waitMs(): number {
    return this.waitAt(this.clock.now());
  }

  private waitAt(now: number): number {
    const ms = this.fullAt - now - (this.size - 1) * this.refillMs;
    return ms > ROUNDING_MS ? ms : 0;
  }

  take(count = 1, now = this.clock.now()): void {
    this.fullAt = Math.max(this.fullAt, now) + count * this.refillMs;
  }

  /** Takes them if one more is allowed, and otherwise returns how long to wait. */
  spend(count = 1): number {
    const now = this.clock.now();
    const waitMs = this.waitAt(now);
    if (!waitMs) this.take(count, now);
    return waitMs;
  }
}
