import type { Clock } from '../../base/clock.js';
import { TokenBucket } from './token-bucket.js';

/** The most keys in each of the two generations. */
const MAX_KEYS = 25_000;

/**
 * A bucket for each key. A key is forgotten when it has gone unused for a whole generation, by which time its bucket
 * is full again. Only a flood of new keys ends a generation sooner, and a key that is still in use outlives that too.
 */
export class BucketTable {
  private young = new Map<string, TokenBucket>();
  private old = new Map<string, TokenBucket>();
  private bornAt = -Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly size: number,
    private readonly refillMs: number,
  ) {}

  get keys(): number {
    return this.young.size + this.old.size;
  }

  of(key: string): TokenBucket {
    const known = this.young.get(key);
    if (known) return known;
    const bucket = this.old.get(key) ?? new TokenBucket(this.clock, this.size, this.refillMs);
    const now = this.clock.now();
    if (this.young.size >= MAX_KEYS || now - this.bornAt > this.size * this.refillMs) {
      this.old = this.young;
      this.young = new Map();
      this.bornAt = now;
    }
    this.young.set(key, bucket);
    return bucket;
  }
}
