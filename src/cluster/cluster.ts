import { randomBytes } from 'node:crypto';
import { messageOf } from '../host/messages.js';
import type { Lobby } from '../lobby/lobby.js';
import type { Notice } from '../lobby/notice.js';
import type { Store } from '../store/store.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { Clock } from '../wire/clock.js';
import type { Log } from '../wire/log.js';
import { ClusterWorlds } from './cluster-worlds.js';
import { type DrainSummary, drain, hasSuccessor } from './drain.js';
import { FarQueue } from './far-queue.js';
import { FarSeatings } from './far-seatings.js';
import { Keeper, type KeeperParts } from './keeper.js';
import { Lease, type NodeStatus, type Role } from './lease.js';
import { GIVE_UP_MS } from './link.js';
import { Matchmaker } from './matchmaker.js';
import type { Bus } from './nats.js';
import { Owner } from './owner.js';
import { Peers } from './peers.js';
import { Placement } from './placement.js';
import { serveQueue } from './queue-desk.js';
import { holdSavedData } from './saved-data.js';
import { Services } from './services.js';
import { WorldList } from './world-list.js';

/** How long a node that starts waits to hear from the others, so that its first client sees their worlds. */
const GREETING_MS = 2000;
const MAX_GATEWAYS_NAMED = 8;

export interface ClusterParts {
  readonly name: string;
  readonly role: Role;
  readonly url: string | undefined;
  readonly leaseMs: number;
  readonly bus: Bus;
  readonly lobby: Lobby;
  readonly supervisor: Supervisor;
  readonly store: Store;
  readonly clock: Clock;
  readonly log: Log;
  load(): number;
}

/** This server as a node: it puts the lobby onto the cluster's worlds, and this server's worlds at the cluster's service. */
export class Cluster {
  readonly peers: Peers;
  readonly services: Services;
  private readonly inbox = `tickwell.${randomBytes(12).toString('hex')}`;
  private readonly lease: Lease;
  private readonly keeping: KeeperParts & { readonly keeper: Keeper; readonly clock: Clock };
  private draining: Promise<DrainSummary> | undefined;
  private isDraining = false;
  /** Since when this node has been off the bus while another that could run its worlds is on it. */
  private cutOffSince = Infinity;

  constructor(private readonly parts: ClusterParts) {
    const { bus, lobby, supervisor, store, clock, log } = parts;
    const { directory, members } = lobby;
    const peers = (this.peers = new Peers(bus, this.inbox, clock, log));
    const lease = (this.lease = new Lease({ ...parts, status: () => this.status() }));
    const list = new WorldList(peers, store, clock);
    const queue = new FarQueue(peers, clock);
    lease.on('renewed', ({ members: nodes }) => {
      supervisor.pool.lease(lease.leftMs);
      peers.update(lease.id, nodes);
      queue.follow();
      this.yieldIfCutOff();
    });
    lease.on('lost', () => peers.update(undefined, []));
    peers.on('stranger', () => void lease.renew()).onNote('look', () => void lease.renew());

    const placement = new Placement(peers, list, clock);
    const owner = new Owner({ peers, directory, store, clock });
    const keeping = { lease, peers, list, placement, owner, directory, supervisor, store, clock, log };
    this.keeping = { ...keeping, keeper: new Keeper(keeping) };
    this.keeping.keeper.isOpen = parts.role !== 'gateway';
    this.services = new Services(peers);
    new Matchmaker(peers, list, placement, (game) => lobby.game(game));
    serveQueue(peers, lobby.queue, lobby.polled);

    directory.watcher = owner;
    directory.savedData.takeFromOtherNodes = (...wanted) => holdSavedData({ store, list }, ...wanted);
    const seatings = new FarSeatings(peers, list, clock);
    lobby.places = new ClusterWorlds({ peers, list, placement, seatings, queue, clock });
    list.on('started', ({ summary: { terms, info } }) => terms.kind !== 'private' && lobby.emit('started', info));
    list.on(
      'ended',
      ({ id, summary }, { reason }) => summary.terms.kind !== 'private' && lobby.emit('ended', id, reason),
    );
    members.publish = (notice) => {
      for (const peer of peers.others) peer.tell('notice', notice);
    };
    peers.onNote('notice', (_peer, notice) => members.hear(notice as Notice));
    // A ban may have been missed while the link was down. If the store fails too, the next regular reading finds it.
    peers.on('up', (peer) => peer.link && void members.readBans().catch(() => {}));
  }

  /** Joins the cluster. */
  async open(): Promise<void> {
    const { peers } = this;
    await this.lease.open();
    await new Promise<void>((resolve) => {
      const done = (): void => {
        cancel();
        peers.off('up', check);
        resolve();
      };
      const check = (): unknown => peers.all.every(({ isUp }) => isUp) && done();
      const cancel = this.parts.clock.after(GREETING_MS, done);
      peers.on('up', check);
      check();
    });
  }

  private status(): NodeStatus {
    const { name, role, url, bus, load, supervisor } = this.parts;
    const games = Object.fromEntries(Array.from(supervisor.games, ([id, { bundle }]) => [id, bundle]));
    const { inbox, isDraining } = this;
    return { name, role, url, inbox, isDraining, games, isOnline: bus.isOnline, load: load(), overload: this.parts.lobby.overload.reason };
  }

  /** Why a load balancer should send no clients here. */
  faults(): (string | false)[] {
    return [
      this.isDraining && 'The node is draining',
      !this.lease.leftMs && 'The node has no lease, because it cannot reach the database',
      !this.parts.bus.isOnline && 'The node cannot reach NATS',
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
    const { keeper } = this.keeping;
    const run = async (): Promise<DrainSummary> => {
      this.isDraining = true;
      keeper.isOpen = false;
      await this.spreadStatus();
      return drain(this.keeping);
    };
    this.draining ??= run().catch((error) => {
      this.draining = undefined;
      this.isDraining = false;
      keeper.isOpen = this.parts.role !== 'gateway';
      throw error;
    });
    return this.draining;
  }

  /** Before a stop. The worlds that cannot move now are stored, and the next host to come resumes them. */
  async windDown(): Promise<void> {
    const { log } = this.parts;
    try {
      const { moved } = this.lease.leftMs && hasSuccessor(this.keeping) ? await this.drain() : { moved: 0 };
      if (moved) log.info(`Worlds moved to other nodes: ${moved}`);
    } catch (error) {
      log.warn(messageOf(error));
    }
    this.isDraining = true;
    this.keeping.keeper.isOpen = false;
  }

  /** Nobody can play the worlds of a node that has the database and not the bus, so it lets others have them. */
  private yieldIfCutOff(): void {
    const { bus, clock, supervisor, role, log } = this.parts;
    const { keeper, owner } = this.keeping;
    const isReplaceable = this.peers.others.some(
      ({ status }) => status.isOnline && status.role !== 'gateway' && !status.isDraining,
    );
    this.cutOffSince = !bus.isOnline && isReplaceable ? Math.min(this.cutOffSince, clock.now()) : Infinity;
    const isCutOff = clock.now() - this.cutOffSince > GIVE_UP_MS;
    keeper.isOpen = role !== 'gateway' && !this.isDraining && !isCutOff;
    if (!isCutOff || !owner.worlds.size) return;
    log.warn('This node gives up its worlds, since others are on NATS and it is not');
    for (const { world } of owner.worlds.values()) void supervisor.handOver(world);
  }

  /** Leaves the cluster. This node's worlds must have been stored. */
  async close(): Promise<void> {
    await this.lease.close();
    for (const peer of this.peers.others) peer.tell('look');
    await this.parts.bus.flush();
    this.keeping.list.close();
    this.peers.close();
  }
}
