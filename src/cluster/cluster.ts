import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type Clock, every } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import type { Games } from '../lobby/games.js';
import type { Overload } from '../lobby/limits/overload.js';
import type { AccountSessions } from '../lobby/sessions/account-sessions.js';
import type { Broadcast } from '../lobby/sessions/broadcasts.js';
import type { LobbyBackend } from '../lobby/worlds/backend.js';
import { Directory } from '../lobby/worlds/directory.js';
import type { Store } from '../store/store.js';
import { handOver } from '../supervisor/hand-over.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { Bus } from './bus/nats.js';
import { Peers } from './bus/peers.js';
import { Services } from './bus/services.js';
import { clusterBackend } from './lobby-backend.js';
import { Matchmaker } from './matchmaking/matchmaker.js';
import { Placement } from './matchmaking/placement.js';
import { RemoteQueue } from './matchmaking/remote-queue.js';
import { Isolation } from './membership/isolation.js';
import { Lease, type NodeRole, type NodeStatus } from './membership/lease.js';
import { MissedBroadcasts } from './membership/missed-broadcasts.js';
import { type DrainSummary, drain, hasSuccessor } from './owner/drain.js';
import { Owner } from './owner/owner.js';
import { OwnershipSync, type OwnershipSyncDeps } from './owner/ownership-sync.js';
import { clusterHolders } from './owner/saved-data-holders.js';
import { WorldList } from './remote/world-list.js';

/** How long a node that starts waits to hear from the others, so that its first client sees their worlds. */
const GREETING_MS = 2000;
const CHECK_MS = 500;
const MAX_GATEWAYS_NAMED = 8;

export interface ClusterDeps {
  readonly name: string;
  readonly role: NodeRole;
  readonly url: string | undefined;
  readonly leaseMs: number;
  readonly sleepSeconds?: number;
  readonly bus: Bus;
  readonly games: Games;
  readonly overload: Overload;
  readonly supervisor: Supervisor;
  readonly store: Store;
  readonly clock: Clock;
  readonly log: Log;
  load(): number;
}

interface Events {
  /** Comes again and again while clients would be better off with another gateway. */
  stranded: [];
}

/** This server as a node: it gives the lobby the cluster's worlds, and puts this server's worlds at the cluster's service. */
export class Cluster extends EventEmitter<Events> {
  readonly peers: Peers;
  readonly services: Services;
  readonly backend: LobbyBackend;
  private readonly inbox = `tickwell.${randomBytes(12).toString('hex')}`;
  private readonly lease: Lease;
  private readonly hosting: OwnershipSyncDeps & { readonly ownership: OwnershipSync; readonly clock: Clock };
  private readonly isolation: Isolation;
  private draining: Promise<DrainSummary> | undefined;
  private isDraining = false;
  /** As of the last check. */
  private isCutOff = false;
  private stopChecking: (() => void) | undefined;

  constructor(private readonly deps: ClusterDeps) {
    super();
    const { bus, role, games, overload, supervisor, store, clock, log } = deps;
    const peers = (this.peers = new Peers(bus, this.inbox, clock, log));
    const lease = (this.lease = new Lease({ ...deps, status: () => this.status() }));
    const list = new WorldList(peers, store);
    const remoteQueue = new RemoteQueue(peers);
    lease.on('renewed', ({ members }) => {
      supervisor.pool.lease(lease.leftMs);
      peers.update(lease.id, members);
      remoteQueue.follow();
    });
    lease.on('lost', () => peers.update(undefined, []));
    peers.on('stranger', () => void lease.renew()).onNote('look', () => void lease.renew());

    const directory = new Directory({
      supervisor,
      store,
      clock,
      sleepSeconds: deps.sleepSeconds,
      clusterHolders: clusterHolders({ store, list, lease }),
    });
    const placement = new Placement(peers, list);
    const owner = new Owner({ peers, directory, supervisor, store, clock, overload });
    const takesWorlds = (): boolean => role !== 'gateway' && !this.isDraining && !this.isCutOff;
    const hosting = { lease, peers, list, placement, owner, directory, supervisor, store, clock, log, takesWorlds };
    this.hosting = { ...hosting, ownership: new OwnershipSync(hosting) };
    this.isolation = new Isolation({ bus, lease, peers, clock, log, leaseMs: deps.leaseMs });
    this.services = new Services(peers);
    new Matchmaker(peers, list, placement, (game) => games.require(game));
    this.backend = clusterBackend({ peers, list, placement, remoteQueue, directory, owner, supervisor, clock });
  }

  /** Joins the cluster. What other nodes broadcast then reaches `accountSessions`. */
  async open(accountSessions: AccountSessions): Promise<void> {
    const { peers } = this;
    const { bus, store, clock } = this.deps;
    const missed = new MissedBroadcasts(accountSessions, store);
    peers.onNote('notice', (_peer, broadcast) => accountSessions.hear(broadcast as Broadcast));
    peers.on('up', (peer) => peer.stream && missed.suspect());
    this.stopChecking = every(clock, CHECK_MS, () => {
      void missed.catchUp();
      // Only the database says whether the others are off NATS too, and a long lease is renewed too seldom to tell.
      if (!bus.isOnline) void this.lease.renew();
      this.isolation.warnOfUnheard();
      this.yieldIfCutOff();
    });
    await this.lease.open();
    await new Promise<void>((resolve) => {
      const done = (): void => {
        cancel();
        peers.off('up', check);
        resolve();
      };
      const check = (): unknown => peers.all.every(({ isUp }) => isUp) && done();
      const cancel = clock.after(GREETING_MS, done);
      peers.on('up', check);
      check();
    });
  }

  private status(): NodeStatus {
    const { name, role, url, bus, load, supervisor, overload } = this.deps;
    const games = Object.fromEntries(Array.from(supervisor.games, ([id, { bundle }]) => [id, bundle]));
    const { inbox, isDraining } = this;
    return {
      name,
      role,
      url,
      inbox,
      isDraining,
      games,
      isOnline: bus.isOnline,
      load: load(),
      worlds: this.hosting.owner.worlds.size,
      overload: overload.reason ?? supervisor.pool.overload,
    };
  }

  /** Why a load balancer should send no clients here. */
  faults(): (string | false | undefined)[] {
    return [
      // A node whose own hosts are full is still a good gateway to the others.
      this.hosting.placement.overload && this.deps.supervisor.pool.overload,
      this.isDraining && 'The node is draining',
      !this.lease.leftMs && 'The node has no lease, because it cannot reach the database',
      !this.deps.bus.isOnline && 'The node cannot reach NATS',
    ];
  }

  /** The addresses of the other gateways that give one. They start anywhere, so that not all clients try one first. */
  gateways(): string[] {
    const urls = this.peers.others.flatMap(({ status: { url, role } }) => (url && role !== 'host' ? [url] : []));
    return [...urls.splice(Math.floor(Math.random() * urls.length)), ...urls].slice(0, MAX_GATEWAYS_NAMED);
  }

  /** The bundles that any node serves. */
  bundles(): string[] {
    return this.peers.all.flatMap(({ status }) => Object.values(status.games));
  }

  /** Tells the others of this node's games and state at once. */
  async spreadStatus(): Promise<void> {
    await this.lease.renew();
    for (const peer of this.peers.others) peer.tell('look');
  }

  /** Moves every world to other nodes, and takes no more. If that fails, the node takes worlds again. */
  drain(): Promise<DrainSummary> {
    const run = async (): Promise<DrainSummary> => {
      this.isDraining = true;
      await this.spreadStatus();
      return drain(this.hosting);
    };
    this.draining ??= run()
      .catch((error) => {
        this.isDraining = false;
        throw error;
      })
      .finally(() => {
        this.draining = undefined;
      });
    return this.draining;
  }

  /** Before a stop. The worlds that cannot move now are stored, and the next host to come resumes them. */
  async windDown(): Promise<void> {
    const { log } = this.deps;
    try {
      const { moved } = this.lease.leftMs && hasSuccessor(this.hosting) ? await this.drain() : { moved: 0 };
      if (moved) log.info(`Worlds moved to other nodes: ${moved}`);
    } catch (error) {
      log.warn(messageOf(error));
    }
    this.isDraining = true;
  }

  /** A node that is cut off lets the others have its worlds and its clients. */
  private yieldIfCutOff(): void {
    const { supervisor, log } = this.deps;
    const { owner } = this.hosting;
    this.isCutOff = this.isolation.hasLasted('host');
    if (this.isolation.hasLasted('gateway')) this.emit('stranded');
    // Without the database they cannot be stored, and have been taken already.
    if (!this.isCutOff || !this.lease.leftMs || !owner.worlds.size) return;
    log.warn('This node gives up its worlds, since others are on NATS and it is not');
    for (const { world } of owner.worlds.values()) void handOver(supervisor, world);
  }

  /** Leaves the cluster. This node's worlds must have been stored. */
  async close(): Promise<void> {
    this.stopChecking?.();
    await this.lease.close();
    for (const peer of this.peers.others) peer.tell('look');
    await this.deps.bus.flush();
    this.hosting.list.close();
    this.peers.close();
  }
}
