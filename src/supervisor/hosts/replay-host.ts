import type { Clock } from '../../base/clock.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import { HostClient } from './host-client.js';
import type { HostPool, PooledHost } from './host-pool.js';
import type { StartHost } from './host-process.js';

const IDLE_MS = 30_000;

/** A host that runs no world, so that no replay can stall one. It is started when wanted, and ended when idle. */
export class ReplayHost {
  private host: PooledHost | undefined;
  private cancelEnd: (() => void) | undefined;
  private closed = false;

  constructor(
    private readonly start: StartHost,
    private readonly pool: HostPool,
    private readonly clock: Clock,
  ) {}

  /** One piece of work at a time. */
  async use<Result>(
    work: (host: PooledHost, load: (bundle: string) => Promise<GameFacts>) => Promise<Result>,
  ): Promise<Result> {
    if (this.closed) throw new Error('The server is stopping');
    this.cancelEnd?.();
    if (!this.host || this.host.death) this.host = new HostClient(this.start, this.clock, { died() {} });
    const { host } = this;
    try {
      return await work(host, (bundle) => this.pool.load(host, bundle));
    } finally {
      if (!this.closed) this.cancelEnd = this.clock.after(IDLE_MS, () => void this.end());
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    this.cancelEnd?.();
    await this.end();
  }

  private async end(): Promise<void> {
    const { host } = this;
    this.host = undefined;
    host?.kill();
    await host?.exited;
  }
}
