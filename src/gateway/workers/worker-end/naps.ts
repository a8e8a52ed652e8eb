import type { Clock } from '../../../base/clock.js';

/** The longest that anything waits for a sleeping worker. */
export const MAX_NAP_MS = 20;
/** While a host makes its frames, the worker looks for them this often. */
const FRAME_NAP_MS = 1;
const MAX_FIRST_LOOK_MS = 8;
/** Inputs are read this long before they must leave for a tick. */
const READ_MS = 1;

/** A host that the worker has players on. */
export interface TickingHost {
  /** By the worker's clock: its next tick, and when the inputs for that must leave. Both may be past. */
  readonly forecast: { readonly nextTick: number; readonly lastCall: number };
  flush(isLastCall: boolean): unknown;
}

export interface NapDeps {
  readonly clock: Clock;
  /** The hosts, if every client is in a world that shows inputs only in its ticks, and nothing else is going on. */
  hostsIfAllTick(): Iterable<TickingHost> | undefined;
  /** Blocks the thread. */
  sleep(ms: number): void;
  /** Runs an action once all that has come is read. */
  afterTurn(action: () => void): void;
}

/**
 * Waking for each input costs more than handling it. So after a turn in which one came, a worker whose inputs would all
 * wait for a tick anyway sleeps, and then reads many at once. A worker to which nothing comes does not sleep.
 */
export class Naps {
  sleptMs = 0;
  private hasInput = false;
  private awakeUntil = 0;
  /** For each host: the tick whose inputs it was last sent, the wait before the first look for its frames, and the looks since. */
  private readonly calls = new WeakMap<TickingHost, { tick: number; waitMs: number; polls: number }>();

  constructor(private readonly deps: NapDeps) {}

  readonly noteInput = (): void => {
    if (!this.hasInput) this.deps.afterTurn(this.endTurn);
    this.hasInput = true;
  };

  stayAwake(ms: number): void {
    this.awakeUntil = Math.max(this.awakeUntil, this.deps.clock.now() + ms);
  }

  private readonly endTurn = (): void => {
    const { clock, hostsIfAllTick, sleep } = this.deps;
    const now = clock.now();
    const hosts = now >= this.awakeUntil && hostsIfAllTick();
    this.hasInput = false;
    if (!hosts) return;
    let until = now + MAX_NAP_MS;
    for (const host of hosts) until = Math.min(until, this.wakeFor(host, now));
    sleep(until - clock.now());
    this.sleptMs += clock.now() - now;
  };

  private wakeFor(host: TickingHost, now: number): number {
    const { nextTick, lastCall } = host.forecast;
    if (now < lastCall - 2 * READ_MS) return lastCall - READ_MS;
    const call = this.calls.get(host) ?? { tick: -Infinity, waitMs: 0, polls: 0 };
    if (Math.abs(nextTick - call.tick) < READ_MS || now > nextTick) {
      call.polls++;
      return now + FRAME_NAP_MS;
    }
    host.flush(true);
    // The first look comes a little sooner each time that it found the frames, and later each time that it did not.
    const waitMs = Math.max(FRAME_NAP_MS, call.waitMs + (call.polls ? FRAME_NAP_MS / 2 : -FRAME_NAP_MS / 2));
    this.calls.set(host, { tick: nextTick, waitMs: Math.min(MAX_FIRST_LOOK_MS, waitMs), polls: 0 });
    return now + waitMs;
  }
}
