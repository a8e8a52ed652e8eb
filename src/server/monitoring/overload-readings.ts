import { type Clock, every } from '../../base/clock.js';
import { type Overload, READING_MS, type Readings } from '../../lobby/limits/overload.js';
import type { HostPool, PooledHost } from '../../supervisor/hosts/host-pool.js';
import type { Stats } from './stats.js';

/** Reads one host's signs or, without a host, the server's own. */
export type ReadLoad = (host?: PooledHost) => Readings;

export function readingsOf(stats: Stats): ReadLoad {
  return (host) =>
    host
      ? { overloadBusyPercent: 100 * host.gauge.busy, overloadLateMs: host.gauge.lateMs }
      : {
          overloadLoopMs: Math.max(stats.loopDelayMs().mean, stats.workersLateMs()),
          overloadStoreMs: stats.commitWaitMs(),
        };
}

/** Keeps telling `overload` how the server and its hosts fare. The result stops it. */
export function watchLoad(overload: Overload, pool: HostPool, read: ReadLoad, clock: Clock): () => void {
  return every(clock, READING_MS, () => {
    overload.note(read());
    for (const host of pool.hosts)
      if (overload.noteHost(host, read(host))) for (const world of host.worlds.values()) world.emit('listed');
  });
}
