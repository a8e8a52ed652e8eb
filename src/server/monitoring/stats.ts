import { EventEmitter } from 'node:events';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { Clock } from '../../base/clock.js';
import type { DropCause } from '../../gateway/datagram/drop-counts.js';
import type { ByteCounts, Transport } from '../../gateway/network/byte-counts.js';
import type { WorkerStats } from '../../gateway/network/socket-stats.js';
import type { HostLoad } from '../../host/protocol/messages.js';
import type { Limits } from '../../lobby/limits/limits.js';
import type { Session } from '../../lobby/sessions/session.js';
import type { Death, StartHost } from '../../supervisor/hosts/host-process.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';

/** Each look wakes the process, which on a virtual machine costs as much as several inputs. */
const LOOP_RESOLUTION_MS = 125;
/** The event loop's delay is of the time since it was last read, and never of less than this. */
const LOOP_WINDOW_MS = 1000;
/** A server that is sent no players writes nothing, so a failed write is held against the store only this long. */
export const STORE_DOUBT_MS = 30_000;

/** How many times something was done since the start, and how long all of them took. */
export interface Timings {
  count: number;
  totalMs: number;
}

/** One host's last second. */
export interface HostStats {
  /** The share of the time in which it was not waiting for work, from 0 to 1. */
  readonly busy: number;
  /** How long after they were due its ticks began, on average. */
  readonly lateMs: number;
  readonly longestTickMs: number;
}

export interface GatewayStats {
  /** By the way that their frames go now. A text client counts under `tcp`. */
  readonly sessions: Readonly<Record<Transport, number>>;
  readonly bytes: Readonly<Record<Transport, ByteCounts>>;
  /** The share of recent packets that were lost, as a mean over the open datagram links. */
  readonly loss: number;
  readonly dropped: Readonly<Partial<Record<DropCause, number>>>;
  readonly workers: readonly WorkerStats[];
  readonly workerRestarts: number;
}

/** A node's traffic with the others. */
export interface BusCounts {
  readonly bytesSent: number;
  readonly bytesReceived: number;
  readonly repaired: number;
  readonly nodes: number;
}

/** One process at one moment, as plain JSON. Bytes, timings, deaths, drops and refusals count from its start. */
export interface StatsSample extends GatewayStats {
  /** By the process's own clock, so only the time between two of its samples means anything. */
  readonly atMs: number;
  /** Sessions that have a player's seat. */
  readonly players: number;
  /** The worlds that run here, by game. */
  readonly worlds: Readonly<Record<string, number>>;
  /** Those of them that are paused, and the steps that were undone since the start. Both are by game. */
  readonly pausedWorlds: Readonly<Record<string, number>>;
  readonly undoneSteps: Readonly<Record<string, number>>;
  readonly ticks: Timings;
  readonly commits: Timings;
  readonly hosts: readonly HostStats[];
  readonly hostDeaths: Readonly<Record<Death['cause'], number>>;
  readonly loopDelayMs: { readonly mean: number; readonly p99: number; readonly max: number };
  readonly refusals: Readonly<Record<string, number>>;
  readonly bus: BusCounts;
}

/** Where a sample's figures are read. */
export interface StatsSources {
  readonly sessions: Iterable<Session>;
  readonly limits: Limits;
  readonly supervisor: Pick<Supervisor, 'games' | 'worlds' | 'failures'>;
  gateways(): GatewayStats;
  bus(): BusCounts;
}

/** Keeps the counts of one process, for `/metrics`, the admin page and the check for overload. */
export class Stats extends EventEmitter<{ ticks: [ms: number]; commits: [ms: number] }> {
  /** How late the timers of the worst socket worker run. */
  workersLateMs = (): number => 0;
  private storeFailedAt = -Infinity;
  private readonly timings = { ticks: { count: 0, totalMs: 0 }, commits: { count: 0, totalMs: 0 } };
  private readonly loads = new Map<object, HostStats>();
  private readonly commitWaits = new Map<object, number>();
  private readonly hostDeaths = { stuck: 0, memory: 0, died: 0 };
  private readonly loop = monitorEventLoopDelay({ resolution: LOOP_RESOLUTION_MS });
  private loopDelay = { readAt: -Infinity, ms: { mean: 0, p99: 0, max: 0 } };

  constructor(private readonly clock: Clock) {
    super();
    this.loop.enable();
  }

  /** Hosts that are started through the result are measured. One that the server ends itself has not died. */
  watchHosts(start: StartHost): StartHost {
    return (listener) => {
      let isDismissed = false;
      const channel = start({
        received: (batch) => {
          if (batch.status?.load) this.noteLoad(listener, batch.status.load);
          listener.received(batch);
        },
        died: (death) => {
          this.loads.delete(listener);
          this.commitWaits.delete(listener);
          if (!isDismissed) this.hostDeaths[death.cause]++;
          listener.died(death);
        },
      });
      const kill = (): void => {
        isDismissed = true;
        channel.kill();
      };
      return { ...channel, kill };
    };
  }

  private noteLoad(host: object, { busy, lateMs, ticksMs, commits }: HostLoad): void {
    this.loads.set(host, { busy, lateMs, longestTickMs: Math.max(0, ...ticksMs) });
    this.commitWaits.set(host, commits.waitMs);
    for (const ms of ticksMs) this.time('ticks', ms);
    for (const ms of commits.timesMs) this.time('commits', ms);
    if (commits.hasFailed !== undefined) this.storeFailedAt = commits.hasFailed ? this.clock.now() : -Infinity;
  }

  isStoreFailing(): boolean {
    return this.clock.now() - this.storeFailedAt < STORE_DOUBT_MS;
  }

  /** How long the oldest journal that is not yet committed has waited, as of the hosts' last reports. */
  commitWaitMs(): number {
    return Math.max(0, ...this.commitWaits.values());
  }

  /** Cheap enough to ask at every join. */
  hosts(): HostStats[] {
    return [...this.loads.values()];
  }

  /** How late this process's own timers run. Cheap enough to ask at every join. */
  loopDelayMs(): StatsSample['loopDelayMs'] {
    const { loop } = this;
    if (performance.now() - this.loopDelay.readAt >= LOOP_WINDOW_MS && loop.count) {
      const late = (nanoseconds: number): number => Math.max(0, nanoseconds / 1e6 - LOOP_RESOLUTION_MS);
      const ms = { mean: late(loop.mean), p99: late(loop.percentile(99)), max: late(loop.max) };
      this.loopDelay = { readAt: performance.now(), ms };
      loop.reset();
    }
    return this.loopDelay.ms;
  }

  /** Visits every session and world, so it is for once a second at most. */
  sample({ sessions, limits, supervisor, gateways, bus }: StatsSources): StatsSample {
    const none = Array.from(supervisor.games.keys(), (game) => [game, 0] as const);
    const byGame = (worlds: readonly { facts: GameFacts }[]): Record<string, number> => {
      const counts = new Map<string, number>(none);
      for (const { facts } of worlds) counts.set(facts.schema.id, (counts.get(facts.schema.id) ?? 0) + 1);
      return Object.fromEntries(counts);
    };
    return {
      atMs: this.clock.now(),
      players: [...sessions].filter(({ seat }) => seat?.player).length,
      worlds: byGame([...supervisor.worlds]),
      pausedWorlds: byGame([...supervisor.worlds].filter(({ paused }) => paused)),
      undoneSteps: Object.fromEntries([...none, ...supervisor.failures.undoneSteps]),
      ...gateways(),
      ...structuredClone(this.timings),
      hosts: this.hosts(),
      hostDeaths: { ...this.hostDeaths },
      loopDelayMs: this.loopDelayMs(),
      bus: bus(),
      refusals: { ...limits.refusals },
    };
  }

  close(): void {
    this.loop.disable();
  }

  private time(what: 'ticks' | 'commits', ms: number): void {
    this.timings[what].count++;
    this.timings[what].totalMs += ms;
    this.emit(what, ms);
  }
}
