import { type Clock, every } from '../../base/clock.js';
import { type Overload, READING_MS, type Readings } from '../../lobby/limits/overload.js';
import type { Stats } from './stats.js';

/** Worlds are placed by number and not by load, so the worst host speaks for all. */
export function readingsOf(stats: Stats): Readings {
  const hosts = stats.hosts();
  return {
    overloadBusyPercent: 100 * Math.max(0, ...hosts.map(({ busy }) => busy)),
    overloadLateMs: Math.max(0, ...hosts.map(({ lateMs }) => lateMs)),
    overloadLoopMs: stats.loopDelayMs().mean,
    overloadStoreMs: stats.commitWaitMs(),
  };
}

/** Keeps telling `overload` how the server fares. The result stops it. */
export function watchLoad(overload: Overload, read: () => Readings, clock: Clock): () => void {
  return every(clock, READING_MS, () => overload.note(read()));
}
