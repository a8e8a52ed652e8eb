import type { Clock } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import type { Failure } from '../../wire/messages/lobby.js';
import { LobbyError } from '../errors.js';
import { BucketTable } from './bucket-table.js';
import {
  type AddressRate,
  LIMIT_NAMES,
  LIMITS,
  type Limit,
  type LimitName,
  PERIODS,
  type RateName,
} from './limit-table.js';
import { TokenBucket } from './token-bucket.js';

const LOG_EVERY_MS = 60_000;

export type LimitSettings = Partial<Record<LimitName, number>> & { readonly limitLoopback?: boolean };

/** Hosts hold worlds to `maxRows`, and the log tells of each that ends so. */
type Counted = Exclude<LimitName, 'maxRows'>;
/** What refusals are counted by. */
export type Cause = Counted | 'unreadFrames' | 'overload' | 'busyLinks';

/** What a client is told past a limit. It is no exception, since a flood would pay for a stack each time. */
export interface LimitHit extends Failure {
  /** For a rate, how long it is until one more is allowed. */
  readonly waitMs?: number;
}

export class LimitError extends LobbyError {
  readonly waitMs: number | undefined;

  constructor({ code, message, waitMs }: LimitHit) {
    super(code, message);
    this.waitMs = waitMs;
  }
}

/** The limits that the operator has set, what each address has used of them, and a count of the refusals. */
export class Limits {
  /** A limit that is off is `Infinity`. */
  readonly max: Readonly<Record<LimitName, number>>;
  /** Since the start. */
  readonly refusals: Record<Cause, number>;
  /** Hears of what an address has been allowed. */
  onSpend: ((name: AddressRate, key: string, count: number) => void) | undefined;
  private readonly tables = new Map<RateName, BucketTable>();
  private readonly loggedAt = new Map<Cause, number>();

  constructor(
    private readonly settings: LimitSettings,
    readonly clock: Clock,
    private readonly log: Log,
  ) {
    const byName = (value: (name: LimitName) => number): Record<LimitName, number> =>
      Object.fromEntries(LIMIT_NAMES.map((name) => [name, value(name)])) as Record<LimitName, number>;
    this.max = byName((name) => (settings[name] ?? LIMITS[name].byDefault) || Infinity);
    const { maxRows: _, ...counted } = byName(() => 0);
    this.refusals = { ...counted, unreadFrames: 0, overload: 0, busyLinks: 0 };
  }

  /** What a client counts as in the limits on addresses, unless it is exempt. */
  keyOf(from: ClientAddress | undefined): string | undefined {
    return from?.isLocal && !this.settings.limitLoopback ? undefined : from?.network;
  }

  private termsOf(name: RateName): [size: number, refillMs: number] {
    const { ms, savedMs } = PERIODS[LIMITS[name].per];
    const refillMs = ms / this.max[name];
    return refillMs ? [savedMs / refillMs, refillMs] : [1, 0];
  }

  bucket(name: RateName): TokenBucket {
    return new TokenBucket(this.clock, ...this.termsOf(name));
  }

  table(name: RateName): BucketTable {
    let table = this.tables.get(name);
    if (!table) this.tables.set(name, (table = new BucketTable(this.clock, ...this.termsOf(name))));
    return table;
  }

  /** Takes from what an address is allowed, or says why not. */
  spend(name: AddressRate, from: ClientAddress | undefined, count = 1): LimitHit | undefined {
    const key = this.keyOf(from);
    if (key === undefined) return undefined;
    const waitMs = this.table(name).of(key).spend(count);
    if (waitMs) return this.refuse(name, from, waitMs);
    this.onSpend?.(name, key, count);
    return undefined;
  }

  enforce(name: AddressRate, from: ClientAddress | undefined): void {
    const hit = this.spend(name, from);
    if (hit) throw new LimitError(hit);
  }

  /** Counts a refusal, and puts it in words. */
  refuse(name: Counted, from: ClientAddress | undefined, waitMs?: number): LimitHit {
    const { of, per }: Limit = LIMITS[name];
    const limit = `Too many ${of}: the limit is ${this.max[name]}${per ? ` ${PERIODS[per].words}` : ''}`;
    this.count(name, from);
    if (waitMs) return { code: 'rate-limited', message: `${limit}. Wait ${Math.ceil(waitMs / 1000)} s`, waitMs };
    return { code: name.startsWith('max') ? 'busy' : 'too-many', message: limit };
  }

  /** The log hears of each cause at most once a minute. */
  count(cause: Cause, from: ClientAddress | undefined, times = 1): void {
    const count = (this.refusals[cause] += times);
    const now = this.clock.now();
    if (now - (this.loggedAt.get(cause) ?? -Infinity) < LOG_EVERY_MS || !(cause in LIMITS)) return;
    this.loggedAt.set(cause, now);
    const flag = cause.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    this.log.warn(`${from?.ip ?? 'A client'} went past --${flag}. Refusals by it since the start: ${count}`);
  }
}

/** Where a client is, behind any trusted proxies. */
export interface ClientAddress {
  readonly ip: string;
  /** What counts as one address for limits and bans: an IPv4 address, or an IPv6 /64. */
  readonly network: string;
  /** On loopback, and through no proxy. */
  readonly isLocal: boolean;
}
