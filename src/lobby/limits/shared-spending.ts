import type { AddressRate } from './limit-table.js';
import type { Limits } from './limits.js';

/** What an address has used of a rate, in one process. */
export type Spent = readonly [name: AddressRate, key: string, count: number];

/** The rates that socket workers spend from too. */
const SHARED: readonly AddressRate[] = ['addressCommandsPerSecond', 'addressInputsPerSecond'];
/** An address that has used less than this share of a second's worth is not worth telling of. Nearly all have. */
const LEAST_SHARE = 0.005;

/** Keeps one process's count of what each address has used in step with those of the others. */
export class SharedSpending {
  private readonly counts = new Map(SHARED.map((name) => [name, new Map<string, number>()]));

  constructor(private readonly limits: Limits) {
    limits.onSpend = (name, key, count) => {
      const counts = this.counts.get(name);
      counts?.set(key, (counts.get(key) ?? 0) + count);
    };
  }

  /** What has been spent here since the last call. */
  take(): Spent[] {
    const spent: Spent[] = [];
    for (const [name, counts] of this.counts) {
      for (const [key, count] of counts)
        if (count >= this.limits.max[name] * LEAST_SHARE) spent.push([name, key, count]);
      counts.clear();
    }
    return spent;
  }

  /** Takes in what has been spent elsewhere. If that was too much, the address waits all the longer. */
  add(spent: readonly Spent[]): void {
    for (const [name, key, count] of spent) this.limits.table(name).of(key).take(count);
  }
}
