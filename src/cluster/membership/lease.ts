import { EventEmitter } from 'node:events';
import type { Clock } from '../../base/clock.js';
import { messageOf } from '../../base/errors.js';
import type { Log } from '../../base/log.js';
import type { Renewal } from '../../store/queries/cluster.js';
import type { Store } from '../../store/store.js';

export const RENEWALS_PER_LEASE = 6;
/** The share of a lease that a node relies on. The rest is for its hosts to hear of the end, and for clocks that drift. */
const TRUSTED = 0.95;

export type NodeRole = 'gateway' | 'host' | 'all';

/** What a node says of itself at each renewal. */
export interface NodeStatus {
  readonly name: string;
  readonly role: NodeRole;
  /** Its subject on the bus. */
  readonly inbox: string;
  readonly isOnline: boolean;
  readonly isDraining: boolean;
  /** From 0 for idle to 1 for always busy. */
  readonly load: number;
  /** How many worlds made that load. */
  readonly worlds: number;
  /** Why it takes no new worlds or players just now. */
  readonly overload: string | undefined;
  /** The bundle that it serves of each game. */
  readonly games: Readonly<Record<string, string>>;
  /** Where SDK clients can reach it. */
  readonly url: string | undefined;
}

export interface ListedNode {
  readonly id: number;
  readonly status: NodeStatus;
}

interface Events {
  renewed: [renewal: Omit<Renewal, 'nodes'> & { readonly members: ListedNode[] }];
  /** Another node has taken this one for dead, and its worlds are no longer its own. */
  lost: [];
}

interface LeaseDeps {
  readonly store: Store;
  readonly leaseMs: number;
  readonly clock: Clock;
  readonly log: Log;
  status(): NodeStatus;
}

/** This node's row in the database. While that is there, so is its ownership of each world that names it. */
export class Lease extends EventEmitter<Events> {
  /** Never used twice. It is absent between losing a lease and getting the next. */
  id: number | undefined;
  private heldUntil = -Infinity;
  private renewedAt = -Infinity;
  private steadySince = Infinity;
  private renewing: Promise<void> = Promise.resolve();
  private next: Promise<void> | undefined;
  private cancelTimer: (() => void) | undefined;
  private isFailing = false;
  private isClosed = false;

  constructor(private readonly deps: LeaseDeps) {
    super();
  }

  /** For how much longer no other node can have this one's worlds. */
  get leftMs(): number {
    return Math.max(0, this.heldUntil - this.deps.clock.now());
  }

  /** Throws if the database cannot be had. */
  async open(): Promise<void> {
    const first = this.attempt();
    this.renewing = first.catch(() => {});
    await first;
    this.wait(this.renewedAt);
  }

  /** Renews as soon as a renewal that is under way has ended. It never fails. */
  renew(): Promise<void> {
    this.next ??= this.renewing = this.renewing.then(async () => {
      this.next = undefined;
      this.cancelTimer?.();
      if (this.isClosed) return;
      const began = this.deps.clock.now();
      await this.attempt().catch((error) => {
        if (!this.isFailing) this.deps.log.warn(`This node cannot renew its lease: ${messageOf(error)}`);
        this.isFailing = true;
      });
      this.wait(began);
    });
    return this.next;
  }

  private wait(since: number): void {
    const { clock, leaseMs } = this.deps;
    this.cancelTimer?.();
    if (!this.isClosed)
      this.cancelTimer = clock.after(since + leaseMs / RENEWALS_PER_LEASE - clock.now(), () => void this.renew());
  }

  private async attempt(): Promise<void> {
    const { store, clock, leaseMs, log, status } = this.deps;
    const askedAt = clock.now();
    // After an outage of the database every lease has run out, so the others are given time to renew theirs.
    const mayEvict = askedAt - this.steadySince >= leaseMs && askedAt - this.renewedAt < leaseMs / 2;
    const said = JSON.stringify(status());
    this.id ??= await store.query('addNode', said, leaseMs);
    const renewal = await store.query('renewNode', this.id, said, leaseMs, mayEvict);
    if (!renewal) {
      log.warn('This node has lost its lease and its worlds, and joins the cluster anew');
      this.id = undefined;
      this.heldUntil = -Infinity;
      this.emit('lost');
      return this.attempt();
    }
    if (this.isFailing) log.info('This node has renewed its lease');
    this.isFailing = false;
    if (clock.now() - this.renewedAt >= leaseMs / 2) this.steadySince = clock.now();
    this.renewedAt = clock.now();
    this.heldUntil = askedAt + leaseMs * TRUSTED;
    const members = renewal.nodes.map(({ id, status }) => ({ id, status: JSON.parse(status) }));
    this.emit('renewed', { ...renewal, members });
  }

  /** Frees this node's worlds at once. If that fails, they are freed when the lease runs out. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.cancelTimer?.();
    await this.renewing;
    if (this.id !== undefined) await this.deps.store.query('removeNode', this.id).catch(() => {});
  }
}
