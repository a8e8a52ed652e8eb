import type { Clock } from '../../base/clock.js';

/** How long a seat is set aside for someone who has been told to come. */
export const EXPECT_MS = 20_000;

/** Accounts for which a world sets a seat aside for a while. */
export class Expected {
  /** Each with what cancels its timer. Most worlds have none. */
  private timers: Map<number, () => void> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly expire: (account: number) => void,
  ) {}

  get size(): number {
    return this.timers?.size ?? 0;
  }

  has(account: number): boolean {
    return !!this.timers?.has(account);
  }

  accounts(): Iterable<number> {
    return this.timers?.keys() ?? [];
  }

  add(account: number): void {
    this.delete(account);
    (this.timers ??= new Map()).set(
      account,
      this.clock.after(EXPECT_MS, () => this.expire(account)),
    );
  }

  delete(account: number): boolean {
    this.timers?.get(account)?.();
    return !!this.timers?.delete(account);
  }

  stopTimers(): void {
    for (const cancel of this.timers?.values() ?? []) cancel();
  }
}
