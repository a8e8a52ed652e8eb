import type { Log } from '../../base/log.js';
import { overloaded } from '../errors.js';
import type { ClientAddress, Limits } from './limits.js';

/** How often readings are taken, and how many in a row begin or end an overload. */
export const READING_MS = 1000;
export const READINGS_TO_TURN = 3;
/** An overload ends only below this share of each threshold, or the first to be let in would begin it again. */
const CALM_SHARE = 0.9;

export const SIGNS = {
  overloadBusyPercent: { of: 'percent of the time that a host is busy', byDefault: 85, words: 'a host is too busy' },
  overloadLateMs: { of: "milliseconds that a host's ticks are late", byDefault: 40, words: 'ticks are late' },
  overloadLoopMs: {
    of: 'milliseconds that the loop of the server or a socket worker is late',
    byDefault: 40,
    words: 'its sockets are behind',
  },
  overloadStoreMs: { of: 'milliseconds that a journal waits to commit', byDefault: 2000, words: 'its store is behind' },
} as const;

export type Sign = keyof typeof SIGNS;
export type Readings = Readonly<Partial<Record<Sign, number>>>;

export const SIGN_NAMES = Object.keys(SIGNS) as Sign[];
const HOST_SIGNS: readonly Sign[] = ['overloadBusyPercent', 'overloadLateMs'];
const SERVER_SIGNS = SIGN_NAMES.filter((sign) => !HOST_SIGNS.includes(sign));

interface WatchedHost {
  readonly gauge: { overload: string | undefined };
  readonly worlds: { readonly size: number };
}

/** Whether the readings of one process have been past a threshold for long enough. */
class Alarm {
  /** A sentence, while they have. */
  reason: string | undefined;
  /** The reading that raised it, in words. */
  cause = '';
  private contrary = 0;

  constructor(
    private readonly signs: readonly Sign[],
    private readonly thresholds: Readings,
  ) {}

  /** Returns whether an overload has begun or ended. */
  note(readings: Readings): boolean {
    const share = this.reason ? CALM_SHARE : 1;
    const sign = this.signs.find((name) => (readings[name] ?? 0) > (this.thresholds[name] || Infinity) * share);
    this.contrary = !sign === !this.reason ? 0 : this.contrary + 1;
    if (this.contrary < READINGS_TO_TURN) return false;
    this.contrary = 0;
    this.reason = sign && `The server is overloaded: ${SIGNS[sign].words}`;
    if (sign) this.cause = `${this.reason} (${Math.round(readings[sign] as number)} ${SIGNS[sign].of})`;
    return true;
  }
}

/** Says whether the server's own process, and each of its hosts, has all the work that it can do well. */
export class Overload {
  private readonly own: Alarm;
  private readonly hosts = new WeakMap<WatchedHost, Alarm>();

  /** A threshold of 0 is never passed. */
  constructor(
    private readonly thresholds: Readings,
    private readonly limits: Limits,
    private readonly log: Log,
  ) {
    this.own = new Alarm(SERVER_SIGNS, thresholds);
  }

  /** A sentence, while the server takes no newcomer for any world. */
  get reason(): string | undefined {
    return this.own.reason;
  }

  /** Refuses a newcomer while the server is overloaded, or for `hostOverload`: that of the host which they would play on. */
  requireRoom(hostOverload: string | undefined, from?: ClientAddress): void {
    const reason = this.reason ?? hostOverload;
    if (!reason) return;
    this.limits.count('overload', from);
    throw overloaded(reason);
  }

  note(readings: Readings): void {
    if (!this.own.note(readings)) return;
    if (this.reason) this.log.warn(`${this.own.cause}. New players are refused`);
    else this.log.info('The overload is over');
  }

  /** Returns whether the host's overload has begun or ended. */
  noteHost(host: WatchedHost, readings: Readings): boolean {
    const alarm = this.hosts.get(host) ?? new Alarm(HOST_SIGNS, this.thresholds);
    this.hosts.set(host, alarm);
    if (!alarm.note(readings)) return false;
    host.gauge.overload = alarm.reason;
    if (alarm.reason) this.log.warn(`${alarm.cause}. That host takes no new players. Its worlds: ${host.worlds.size}`);
    else this.log.info("A host's overload is over");
    return true;
  }
}
