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
  overloadLoopMs: { of: "milliseconds that the server's loop is late", byDefault: 40, words: 'its sockets are behind' },
  overloadStoreMs: { of: 'milliseconds that a journal waits to commit', byDefault: 2000, words: 'its store is behind' },
} as const;

export type Sign = keyof typeof SIGNS;
export type Readings = Readonly<Record<Sign, number>>;

export const SIGN_NAMES = Object.keys(SIGNS) as Sign[];

/** Says whether the server has all the work that it can do well. */
export class Overload {
  /** A sentence, while it has. */
  reason: string | undefined;
  private contrary = 0;

  /** A threshold of 0 is never passed. */
  constructor(
    private readonly thresholds: Partial<Readings>,
    private readonly limits: Limits,
    private readonly log: Log,
  ) {}

  /** Refuses a newcomer while the server is overloaded. */
  requireRoom(from?: ClientAddress): void {
    if (!this.reason) return;
    this.limits.count('overload', from);
    throw overloaded(this.reason);
  }

  note(readings: Readings): void {
    const share = this.reason ? CALM_SHARE : 1;
    const sign = SIGN_NAMES.find((name) => readings[name] > (this.thresholds[name] || Infinity) * share);
    this.contrary = !sign === !this.reason ? 0 : this.contrary + 1;
    if (this.contrary < READINGS_TO_TURN) return;
    this.contrary = 0;
    this.reason = sign && `The server is overloaded: ${SIGNS[sign].words}`;
    if (!sign) this.log.info('The overload is over');
    else this.log.warn(`${this.reason} (${Math.round(readings[sign])} ${SIGNS[sign].of}). New players are refused`);
  }
}
