import type { Clock } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import type { Bus } from '../bus/nats.js';
import { GIVE_UP_MS } from '../bus/ordered-stream.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import type { Lease, NodeRole } from './lease.js';

interface IsolationDeps {
  readonly bus: Bus;
  readonly lease: Lease;
  readonly peers: Peers;
  readonly leaseMs: number;
  readonly clock: Clock;
  readonly log: Log;
}

/** Tells a fault of this node's own network from an outage that all nodes share, in which there is nowhere better to be. */
export class Isolation {
  private readonly since = { host: Infinity, gateway: Infinity };
  /** When to warn of each node that should be in reach and is not. */
  private readonly warnAt = new WeakMap<Peer, number>();

  constructor(private readonly deps: IsolationDeps) {}

  /** A node that has died is gone within two leases. One that stays, and is never heard, may be on another bus. */
  warnOfUnheard(): void {
    const { bus, lease, leaseMs, peers, clock, log } = this.deps;
    for (const peer of peers.others) {
      const warnAt = this.warnAt.get(peer) ?? clock.now() + 2 * leaseMs + GIVE_UP_MS;
      if (peer.isUp || !peer.status.isOnline || !bus.isOnline || !lease.leftMs) this.warnAt.delete(peer);
      else if (clock.now() < warnAt) this.warnAt.set(peer, warnAt);
      else {
        this.warnAt.set(peer, Infinity);
        log.warn(`Node ${peer.status.name} shares the database, but is not heard on NATS. Check the --nats of both`);
      }
    }
  }

  /** Whether, for some time now, other nodes could have done this one's work in a role while it could not. */
  hasLasted(role: Exclude<NodeRole, 'all'>): boolean {
    const { bus, lease, peers, clock } = this.deps;
    const { others } = peers;
    const standIns = others.filter(({ status }) => [role, 'all'].includes(status.role) && !status.isDraining);
    const isOffTheBus = !bus.isOnline && lease.leftMs > 0 && standIns.some(({ status }) => status.isOnline);
    // Nodes stop answering one that they have evicted, which it cannot read in the database.
    const isEvicted = bus.isOnline && !lease.leftMs && standIns.length > 0 && others.every(({ isUp }) => !isUp);
    this.since[role] = isOffTheBus || isEvicted ? Math.min(this.since[role], clock.now()) : Infinity;
    return clock.now() - this.since[role] > GIVE_UP_MS;
  }
}
