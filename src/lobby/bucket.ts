import type { Clock } from '../wire/clock.js';

/** Allows `size` things at once, and then one every `refillMs`. */
export class Bucket {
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
    return Math.max(0, this.fullAt - this.clock.now() - (this.size - 1) * this.refillMs);
  }

  take(): void {
    this.fullAt = Math.max(this.fullAt, this.clock.now()) + this.refillMs;
  }
}
