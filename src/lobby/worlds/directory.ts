import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Clock } from '../../base/clock.js';
import type { WorldRow } from '../../store/queries/worlds.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import type { WorldInfo } from '../../wire/messages/lobby.js';
import type { StoredWorld } from '../../world/journal/records.js';
import { LobbyError } from '../errors.js';
import { type ClusterHolders, SavedDataLock } from '../seats/saved-data-lock.js';
import { Seating, type SeatingDeps, type WorldConfig } from '../seats/seating.js';
import { resumeWorld, watchResumed } from './resume.js';
import { type IndexedFacts, WorldIndex } from './world-index.js';

const INVITE_BYTES = 12;

interface DirectoryDeps {
  readonly supervisor: Supervisor;
  readonly store: Store;
  readonly clock: Clock;
  readonly clusterHolders?: ClusterHolders;
}

export const newInvite = (): string => randomBytes(INVITE_BYTES).toString('hex');

interface Events {
  /** A world that has an id has started, or is being brought back. */
  listed: [seating: Seating, world: LocalWorldHandle];
  /** Something that a list of worlds shows has changed, or how this account stands. */
  changed: [seating: Seating, account?: number];
}

export function describe(seating: Seating): WorldInfo {
  const { id, listing, durable, options, facts, bots, paused } = seating.world as LocalWorldHandle;
  const { seats, spectators } = seating;
  return {
    id: id as number,
    game: facts.schema.id,
    players: seats.size,
    bots,
    spectators: spectators.size,
    seats: facts.schema.seats.max,
    ...listing,
    options,
    durable,
    ...(paused !== undefined && { paused, open: false }),
  };
}

function indexedFactsOf(seating: Seating): IndexedFacts {
  const { order, config, options, isClosing, hasFreeSeat, world, seats, spectators } = seating;
  const { schema } = seating.facts;
  const isShared = seating.isOpen && schema.seats.max > 1;
  const isDeserted = !!world && !seats.size && !spectators.size && !seating.knows(config.owner as number);
  return { order, game: schema.id, config, options, isClosing, isShared, hasFreeSeat, isDeserted };
}

/** The worlds that run on this server. Practice worlds are started here, and cannot be found. */
export class Directory extends EventEmitter<Events> {
  private readonly byId = new Map<number, Seating>();
  private readonly byInvite = new Map<string, Seating>();
  /** These two have the worlds that are still starting too. */
  private readonly seatings = new Set<Seating>();
  readonly index = new WorldIndex(indexedFactsOf);
  readonly savedData: SavedDataLock;
  private readonly seatingDeps: SeatingDeps;
  private readonly resuming = new Map<Seating, Promise<void>>();

  constructor(private readonly deps: DirectoryDeps) {
    super();
    this.savedData = new SavedDataLock(deps.store, this.holdersOf, deps.clusterHolders);
    this.seatingDeps = {
      savedData: this.savedData,
      clock: deps.clock,
      changed: (seating, account) => this.changed(seating, account),
    };
  }

  private changed(seating: Seating, account: number | undefined): void {
    if (!this.seatings.has(seating)) return;
    this.index.update(seating);
    if (account !== undefined)
      this.index.setAccount(seating, account, seating.knows(account) || seating.involves(account));
    this.emit('changed', seating, account);
  }

  private readonly holdersOf = (game: string, account: number): Seating[] =>
    this.index.involving(account).filter((seating) => seating.facts.schema.id === game && seating.involves(account));

  /** While none of this server's hosts has room for a new world, why. */
  get overload(): string | undefined {
    return this.deps.supervisor.pool.overload;
  }

  /** Brings back the stored worlds, with their seats held. */
  async recover(): Promise<void> {
    await this.deps.supervisor.recoverAll(this.follow);
    // Nobody could come back sooner, since the server listens only from now on.
    for (const { returning } of this.byId.values()) returning.startClock();
  }

  /** Brings back a world that has been revived or, with a `fence`, that this node of a cluster has taken. */
  async adopt(row: WorldRow, fence?: number, stored?: StoredWorld): Promise<void> {
    await this.deps.supervisor.bringBack(row, fence, this.follow, stored);
    this.byId.get(row.id)?.returning.startClock();
  }

  /** Takes a world out of its pause, and fails if it pauses again at once. With `isRevived`, that may be over. */
  async resume(seating: Seating, isRevived = false): Promise<void> {
    const world = await seating.started;
    if (world.condition.pause) await this.resumeOnce(seating);
    else if (!isRevived) throw new LobbyError('cannot-resume', `${world.name} is not paused`);
    await watchResumed(world, this.deps.clock);
  }

  private resumeOnce(seating: Seating): Promise<void> {
    const { resuming, holdersOf, deps } = this;
    const resumed =
      resuming.get(seating) ?? resumeWorld(seating, holdersOf, deps).finally(() => resuming.delete(seating));
    resuming.set(seating, resumed);
    return resumed;
  }

  private readonly follow = (world: LocalWorldHandle, { kind, owner_id, invite }: WorldRow): void => {
    const config = { kind, owner: owner_id ?? undefined, invite, facts: world.facts, options: {} };
    const seating = this.seatingFor(config, world);
    this.list(seating, world);
    // If this fails, the world stays paused, and can be resumed like any other.
    if (world.condition.pause?.isRevived) this.resumeOnce(seating).catch(() => {});
  };

  /** Without those that are on their way out. */
  all(): Seating[] {
    return [...this.seatings].filter(({ isClosing }) => !isClosing);
  }

  /** Those of `all` in which the account has a seat, is expected or has just left. */
  involving(account: number): Seating[] {
    return this.index.involving(account).filter(({ isClosing }) => !isClosing);
  }

  /** Those of these worlds that have an id and are not on their way out, in its order. */
  started(among: Iterable<Seating> = this.byId.values()): Seating[] {
    const idOf = ({ world }: Seating): number => world?.id as number;
    const running = [...among].filter((seating) => !seating.isClosing && idOf(seating) !== undefined);
    return running.sort((a, b) => idOf(a) - idOf(b));
  }

  /** By id or by invite code. The world may be on its way out. */
  find(world: number | string): Seating | undefined {
    return typeof world === 'string' ? this.byInvite.get(world) : this.byId.get(world);
  }

  /** In a cluster, `node` is this one. */
  start(wanted: Omit<WorldConfig, 'invite'> & { readonly invite?: string }, node?: number): Seating {
    const { kind, owner, facts, options, invite = newInvite() } = wanted;
    const kept = kind === 'practice' ? undefined : { kind, owner_id: owner ?? null, invite, node_id: node };
    const seating = this.seatingFor({ ...wanted, invite }, this.deps.supervisor.start(facts, options, kept));
    seating.started.then(
      (world) => kept && this.list(seating, world),
      () => {
        this.forget(seating);
        seating.stopTimers();
      },
    );
    return seating;
  }

  private seatingFor(config: WorldConfig, world: LocalWorldHandle | Promise<LocalWorldHandle>): Seating {
    const seating = new Seating(config, world, this.seatingDeps);
    if (config.kind === 'practice') return seating;
    this.seatings.add(seating);
    this.index.update(seating);
    return seating;
  }

  private forget(seating: Seating): void {
    if (this.seatings.delete(seating)) this.index.remove(seating, [...seating.accounts(), ...seating.leavers()]);
  }

  /** Lists a world until it ends, unless it ended as it started. */
  private list(seating: Seating, world: LocalWorldHandle): void {
    const id = world.id as number;
    const unlist = (): void => {
      this.byId.delete(id);
      this.byInvite.delete(seating.config.invite);
      this.forget(seating);
    };
    if (world.ending) return unlist();
    this.byId.set(id, seating);
    this.byInvite.set(seating.config.invite, seating);
    this.index.update(seating);
    world.on('ended', unlist);
    this.emit('listed', seating, world);
  }
}
