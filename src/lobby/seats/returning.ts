import type { Clock } from '../../base/clock.js';

/** An SDK tries again at least every 2 s, so this is time for two tries. */
export const RETURN_MS = 5000;

/** The players whom a recovered world waits for, with its time standing still. */
export class Returning {
  /** Each with what tells the world that they are away, once their seat is held. */
  private accounts: Map<number, (() => void) | undefined> | undefined;
  private cancel: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly done: () => void,
  ) {}

  expect(accounts: readonly number[]): void {
    for (const account of accounts) (this.accounts ??= new Map()).set(account, undefined);
    if (!accounts.length) this.end();
  }

  /** From this moment they have `RETURN_MS`. */
  startClock(): void {
    if (this.accounts?.size) this.cancel ??= this.clock.after(RETURN_MS, () => this.end());
  }

  /** One who is waited for stays connected in the journal until the wait ends, so another restart waits for them too. */
  defer(account: number, tellAway: () => void): void {
    if (this.accounts?.has(account)) this.accounts.set(account, tellAway);
    else tellAway();
  }

  /** The account is back, or has no seat any more. */
  remove(account: number, tellBack?: () => void): void {
    this.accounts?.get(account)?.();
    tellBack?.();
    if (this.accounts?.delete(account) && !this.accounts.size) this.end();
  }

  private end(): void {
    for (const tellAway of this.accounts?.values() ?? []) tellAway?.();
    this.stop();
    this.done();
  }

  stop(): void {
    this.accounts = undefined;
    this.cancel?.();
  }
}
