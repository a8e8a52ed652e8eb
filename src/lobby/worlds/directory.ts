import { EventEmitter } from 'node:events';
import type { Clock } from '../../base/clock.js';
import { isListedKey, savedName } from '../../game/schema/schema.js';
import { newInvite } from '../../store/mail/addresses.js';
import type { RunnableRow } from '../../store/queries/worlds.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import { stopping } from '../../supervisor/stopping.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import { isFault, type StoredWorld } from '../../world/journal/records.js';
import { LobbyError } from '../errors.js';
import { Sleep } from '../lasting/sleep.js';
import type { Lineup } from '../matchmaking/queue.js';
import { SavedDataHolder } from '../seats/saved-data-holder.js';
import { type ClusterHolders, SavedDataLock } from '../seats/saved-data-lock.js';
import { Seating, type SeatingDeps, type WorldConfig } from '../seats/seating.js';
import { resumeWorld, watchResumed } from './resume.js';
import { type IndexedFacts, WorldIndex } from './world-index.js';

interface DirectoryDeps {
  readonly supervisor: Supervisor;
  readonly store: Store;
  readonly clock: Clock;
  readonly clusterHolders?: ClusterHolders;
  /** How long a lasting world is unused before it sleeps. */
  readonly sleepSeconds?: number;
}

interface Events {
  /** A world that has an id has started, or is being brought back. */
  listed: [seating: Seating, world: LocalWorldHandle];
  /** Something that a list of worlds shows has changed, or how this account stands. */
  changed: [seating: Seating, account?: number];
  /** A world has gone to sleep, and its calendar needs it at this Unix time. */
  alarm: [wakeAt: number];
}

function indexedFactsOf(seating: Seating): IndexedFacts {
  const { order, config, options, isClosing, hasFreeSeat, world, seats, spectators } = seating;
  const { schema } = seating.facts;
  const isShared = seating.isOpen && schema.seats.max > 1;
  const isDeserted = !!world && !seats.size && !spectators.size && !seating.knows(config.owner as number);
  return {
    order,
    game: schema.id,
    config,
    options,
    isLasting: seating.isLasting,
    isClosing,
    isShared,
    hasFreeSeat,
    isDeserted,
  };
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
  private readonly sleep: Sleep;
  private readonly waking = new Map<number, Promise<void>>();
  private readonly resuming = new Map<Seating, Promise<void>>();

  constructor(private readonly deps: DirectoryDeps) {
    super();
    const holdersOf = (game: string, account: number): SavedDataHolder[] =>
      this.holdersOf(game, account).map((seating) => new SavedDataHolder(seating));
    this.savedData = new SavedDataLock(deps.store, holdersOf, deps.clusterHolders);
    this.sleep = new Sleep({ ...deps, alarm: (wakeAt) => this.emit('alarm', wakeAt) });
    this.seatingDeps = {
      savedData: this.savedData,
      store: deps.store,
      clock: deps.clock,
      changed: (seating, account) => this.changed(seating, account),
    };
  }

  private changed(seating: Seating, account: number | undefined): void {
    if (!this.seatings.has(seating)) return;
    this.index.update(seating);
    if (account !== undefined)
      this.index.setAccount(seating, account, seating.knows(account) || seating.involves(account));
    this.sleep.consider(seating);
    this.emit('changed', seating, account);
  }

  private readonly holdersOf = (game: string, account: number): Seating[] =>
    this.index
      .involving(account)
      .filter((seating) => savedName(seating.facts.schema) === game && seating.involves(account));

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
  async adopt(row: RunnableRow, fence?: number, stored?: StoredWorld): Promise<void> {
    await this.deps.supervisor.bringBack(row, fence, this.follow, stored);
    this.byId.get(row.id)?.returning.startClock();
  }

  /** Wakes a world that sleeps, or starts one that was made as a row. In a cluster, `node` is this one. */
  wake(id: number, node?: number): Promise<void> {
    const waking = this.waking.get(id) ?? this.wakeOnce(id, node).finally(() => this.waking.delete(id));
    this.waking.set(id, waking);
    return waking;
  }

  private async wakeOnce(id: number, node: number | undefined): Promise<void> {
    const { supervisor, store } = this.deps;
    await this.sleep.fallingAsleep(id);
    if (supervisor.closing) throw stopping();
    const row = !supervisor.has(id) && (await store.query('wakeWorld', id, node));
    if (!row) return;
    let woken: LocalWorldHandle | undefined;
    await supervisor.bringBack(row, node === undefined ? undefined : row.fence, (world) => {
      world.isWoken = row.last_snapshot > 0;
      woken = world;
      this.follow(world, row);
    });
    this.byId.get(id)?.returning.startClock();
    const { ending, isGivenUp } = woken ?? {};
    if (ending && !isGivenUp) throw new LobbyError(isFault(ending.cause) ? 'game-failed' : 'finished', ending.reason);
  }

  /** From now on no world goes to sleep, and no seat runs out. */
  stopTimers(): void {
    this.sleep.stop();
    for (const seating of this.all()) seating.stopTimers();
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

  private readonly follow = (world: LocalWorldHandle, row: RunnableRow): void => {
    const { facts, firstOptions } = world;
    const kind = firstOptions && isListedKey(facts.schema, row.key) ? 'run' : row.kind;
    const config = {
      kind,
      owner: row.owner_id ?? undefined,
      invite: row.invite,
      key: row.key ?? undefined,
      facts,
      options: {},
    };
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

  /** Those of these worlds that have an id, and are neither on their way out nor being brought back, in its order. */
  started(among: Iterable<Seating> = this.byId.values()): Seating[] {
    const idOf = ({ world }: Seating): number => world?.id as number;
    const running = [...among].filter(
      (seating) => !seating.isClosing && !seating.isRecovering && idOf(seating) !== undefined,
    );
    return running.sort((a, b) => idOf(a) - idOf(b));
  }

  /** By id or by invite code. The world may be on its way out. */
  find(world: number | string): Seating | undefined {
    return typeof world === 'string' ? this.byInvite.get(world) : this.byId.get(world);
  }

  /** In a cluster, `node` is this one. */
  start(
    wanted: Omit<WorldConfig, 'invite'> & Pick<Lineup, 'teams'> & { readonly invite?: string },
    node?: number,
  ): Seating {
    const { kind, owner, facts, options, teams, invite = newInvite() } = wanted;
    const maker = facts.schema.lasting ? wanted.maker : undefined;
    const kept = kind === 'practice' ? undefined : { kind, owner_id: owner ?? null, invite, maker, node_id: node };
    const seating = this.seatingFor({ ...wanted, invite }, this.deps.supervisor.start(facts, options, kept, teams));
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
    this.sleep.forget(seating);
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
    this.sleep.consider(seating);
    this.emit('listed', seating, world);
  }
}
