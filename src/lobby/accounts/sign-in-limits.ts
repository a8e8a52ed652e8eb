import { KeyedQueues } from '../../base/serial-queue.js';
import { LobbyError } from '../errors.js';
import { BucketTable } from '../limits/bucket-table.js';
import { Counts } from '../limits/counts.js';
import { LimitError, type Limits } from '../limits/limits.js';
import type { Caller } from './caller.js';
import { nameKey, plainName } from './credential-forms.js';

/** While an account is being guessed at, this is how long an address waits after a wrong password of its own. */
const PENALTY_MS = 60_000;
/** The second half of the queue of passwords is for addresses that have fewer than this in it. */
const FAIR_SHARE = 4;
/** No name is this long, so a longer one need not be kept whole. */
const MAX_KEY = 128;

/**
 * The limits on guests, registrations and passwords. An account that has had too many wrong passwords is closed only
 * to the addresses that have just given one, so a stranger cannot lock its owner out.
 */
export class SignInLimits {
  private readonly penalties: BucketTable;
  private waiting = 0;
  private readonly waitingByAddress = new Counts();
  /** The attempts on an account are made one by one, or a rush would all pass before the first had failed. */
  private readonly attempts = new KeyedQueues<string>();

  constructor(private readonly limits: Limits) {
    this.penalties = new BucketTable(limits.clock, 1, PENALTY_MS);
  }

  guest<Result>({ from }: Caller, add: () => Promise<Result>): Promise<Result> {
    this.limits.enforce('addressGuestsPerHour', from);
    return add();
  }

  jwt<Result>({ from }: Caller, verify: () => Promise<Result>): Promise<Result> {
    this.limits.enforce('addressSignInsPerMinute', from);
    return verify();
  }

  /** One that fails, as for a name that is taken, counts only as a sign-in. */
  async registration<Result>(caller: Caller, register: () => Promise<Result>): Promise<Result> {
    const { limits } = this;
    limits.enforce('addressRegistrationsPerHour', caller.from);
    try {
      return await this.queued(caller, register);
    } catch (error) {
      const key = limits.keyOf(caller.from);
      if (key !== undefined) limits.table('addressRegistrationsPerHour').of(key).take(-1);
      throw error;
    }
  }

  /** For whatever checks the password of the account with this name, whether or not there is one. */
  password<Result>(caller: Caller, name: string, check: () => Promise<Result>): Promise<Result> {
    const account = nameKey(plainName(name)).slice(0, MAX_KEY);
    return this.queued(caller, () => this.attempts.run(account, () => this.attempt(caller, account, check)));
  }

  private async attempt<Result>({ from }: Caller, account: string, check: () => Promise<Result>): Promise<Result> {
    const failures = this.limits.table('accountFailuresPerMinute').of(account);
    const penalty = this.penalties.of(`${from?.network} ${account}`);
    const waitMs = Math.min(failures.waitMs, penalty.waitMs);
    if (waitMs) throw new LimitError(this.limits.refuse('accountFailuresPerMinute', from, waitMs));
    try {
      return await check();
    } catch (error) {
      if (error instanceof LobbyError && error.code === 'authentication-failed') {
        failures.spend();
        penalty.spend();
      }
      throw error;
    }
  }

  private async queued<Result>({ from }: Caller, work: () => Promise<Result>): Promise<Result> {
    const { limits } = this;
    limits.enforce('addressSignInsPerMinute', from);
    const key = limits.keyOf(from);
    const room = limits.max.maxWaitingPasswords / (this.waitingByAddress.of(key) < FAIR_SHARE ? 1 : 2);
    if (this.waiting >= room) throw new LimitError(limits.refuse('maxWaitingPasswords', from));
    const done = this.waitingByAddress.add(key);
    this.waiting++;
    try {
      return await work();
    } finally {
      this.waiting--;
      done();
    }
  }
}
