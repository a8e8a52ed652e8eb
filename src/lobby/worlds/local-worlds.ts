import type { Clock } from '../../base/clock.js';
import type { Payload } from '../../game/schema/values.js';
import type { Requests } from '../../host/protocol/messages.js';
import type { Store } from '../../store/store.js';
import type { WorldKind } from '../../store/tables.js';
import type { LocalWorldHandle, WorldRequest } from '../../supervisor/handles/local-world-handle.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import type { Match, QueueProgress, WorldInfo } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Person } from '../../world/engine/step.js';
import { asleep } from '../errors.js';
import { HttpTickets } from '../matchmaking/http-tickets.js';
import { optionFilterOf } from '../matchmaking/option-filter.js';
import { type Lineup, MatchQueue, type QueueRequest } from '../matchmaking/queue.js';
import { chooseWorld, requireMayStart } from '../matchmaking/quick-play.js';
import { changeSavedHere } from '../seats/change-saved.js';
import { enter, requirePlayable } from '../seats/enter.js';
import { seatGroup } from '../seats/group.js';
import type { Seating } from '../seats/seating.js';
import type { Session, Ticket } from '../sessions/session.js';
import { describe } from './describe.js';
import type { Directory } from './directory.js';
import { endedAgain, revive } from './resume.js';
import type { JoinParams, QuickPlay, WorldEntry, Worlds } from './worlds.js';

export async function keepSeats(seating: Seating, accounts: readonly number[]): Promise<Match> {
  for (const account of accounts) seating.expect(account);
  return { world: (await seating.started).id as number, invite: seating.config.invite };
}

/** A world that this server runs. */
export class LocalEntry implements WorldEntry {
  constructor(
    private readonly seating: Seating,
    private readonly deps: { readonly store: Store; readonly directory: Directory },
  ) {}

  get config(): WorldEntry['config'] {
    return this.seating.config;
  }

  get game(): string {
    return this.seating.facts.schema.id;
  }

  get overload(): string | undefined {
    return this.seating.overload;
  }

  get isPaused(): boolean {
    return !!this.seating.world?.paused;
  }

  get isLasting(): boolean {
    return this.seating.isLasting;
  }

  describe(): WorldInfo {
    return describe(this.seating);
  }

  seats(account: number): boolean {
    return this.seating.seats.has(account);
  }

  knows(account: number): boolean {
    return this.seating.knows(account);
  }

  holds(account: number): boolean {
    return this.seating.holds(account);
  }

  async enter(session: Session, person: Person, params: JoinParams): Promise<void> {
    requirePlayable(session, this.seating.facts);
    await enter(this.seating, session, person, params);
  }

  seatParty(people: readonly Person[], request: unknown): Promise<void> {
    return seatGroup(
      this.seating,
      people.map((person) => ({ person })),
      { request },
    );
  }

  async refresh(): Promise<void> {}

  async kill(reason = 'The world was killed'): Promise<void> {
    const ending = { cause: 'killed', reason } as const;
    const world = await this.awake();
    await world.busyWith(this.deps.store.query('endWorld', world.id as number, ending, world.fence));
    await this.seating.stop(ending);
  }

  resume(): Promise<void> {
    return this.deps.directory.resume(this.seating);
  }

  async ask<Type extends WorldRequest>(
    type: Type,
    request: Omit<Requests[Type][0], 'world'>,
  ): Promise<Requests[Type][1]> {
    return (await this.awake()).ask(type, request);
  }

  private async awake(): Promise<LocalWorldHandle> {
    const world = await this.seating.started;
    if (this.seating.isSleeping || world.isAsleep) throw asleep();
    return world;
  }
}

interface LocalWorldsDeps {
  readonly directory: Directory;
  readonly supervisor: Supervisor;
  readonly store: Store;
  readonly clock: Clock;
}

/** The worlds of a server that is in no cluster. */
export class LocalWorlds implements Worlds {
  readonly queue: MatchQueue;
  readonly httpTickets: HttpTickets;
  readonly directory: Directory;
  readonly store: Store;
  private readonly supervisor: Supervisor;

  constructor({ directory, supervisor, store, clock }: LocalWorldsDeps) {
    this.directory = directory;
    this.store = store;
    this.supervisor = supervisor;
    this.queue = new MatchQueue({
      clock,
      factsOf: (game) => supervisor.games.get(game),
      startMatch: (...match) => this.startMatch(...match),
    });
    this.httpTickets = new HttpTickets(this.queue, clock);
  }

  get overload(): string | undefined {
    return this.directory.overload;
  }

  all(among?: readonly number[]): WorldEntry[] {
    return this.directory
      .started(among?.flatMap((id) => this.directory.find(id) ?? []))
      .map((seating) => new LocalEntry(seating, this));
  }

  async find(world: number | string): Promise<WorldEntry | undefined> {
    const seating = this.directory.find(world);
    return seating && !seating.isClosing ? new LocalEntry(seating, this) : undefined;
  }

  knowing(account: number): WorldEntry[] {
    const known = this.directory.involving(account).filter((seating) => seating.knows(account));
    return this.directory.started(known).map((seating) => new LocalEntry(seating, this));
  }

  countOwned(owner?: number): number {
    return this.directory.index.countOwned(owner);
  }

  countPrivate(owner: number): number {
    return this.directory.index.countPrivate(owner);
  }

  oldestDeserted(owner?: number): WorldEntry | undefined {
    const seating = this.directory.index.oldestDeserted(owner);
    return seating && new LocalEntry(seating, this);
  }

  wake(id: number): Promise<void> {
    return this.directory.wake(id);
  }

  tellOfMail(): boolean {
    return false;
  }

  async changeSaved(facts: GameFacts, account: number, changes: Payload): Promise<void> {
    await changeSavedHere(
      { supervisor: this.supervisor, savedData: this.directory.savedData },
      facts,
      account,
      changes,
    );
  }

  async run(owner: number | undefined, facts: GameFacts, options: Payload): Promise<WorldEntry> {
    const seating = this.directory.start({ kind: 'run', owner, maker: owner, facts, options });
    await seating.started;
    return new LocalEntry(seating, this);
  }

  async bringBack(id: number): Promise<void> {
    await this.directory.adopt(await revive(this.store, id));
    const seating = this.directory.find(id);
    if (!seating) throw endedAgain(id);
    await this.directory.resume(seating, true);
  }

  play(...[account, facts, params, tried, enter]: Parameters<Worlds['play']>): Promise<void> {
    const { seating, isNew } = this.choose(account, facts, params, tried);
    return enter(new LocalEntry(seating, this), isNew);
  }

  keepSeat(account: number, facts: GameFacts, params: QuickPlay): Promise<Match> {
    const { seating } = this.choose(account, facts, params, []);
    for (const other of this.directory.involving(account)) if (other !== seating) other.stopExpecting(account);
    return keepSeats(seating, [account]);
  }

  startMatch(facts: GameFacts, options: Payload, { accounts, teams }: Lineup): Promise<Match> {
    return keepSeats(this.directory.start({ kind: 'play', maker: accounts[0], facts, options, teams }), accounts);
  }

  enqueue(request: QueueRequest, onProgress: (progress: QueueProgress) => void): Ticket {
    return this.queue.add(request, onProgress);
  }

  private choose(
    account: number,
    facts: GameFacts,
    params: QuickPlay,
    tried: readonly string[],
  ): { seating: Seating; isNew: boolean } {
    const { directory } = this;
    const { fits, forNewWorld: options } = optionFilterOf(facts.schema, params.options, params.filter);
    const start = (kind: WorldKind, owner?: number): { seating: Seating; isNew: boolean } => {
      requireMayStart(params);
      return { seating: directory.start({ kind, owner, maker: account, facts, options }), isNew: true };
    };
    if (params.private) return start('private', account);
    // When no host has room, only an admin gets this far, and a new world would be no better.
    const isAllFull = !!this.overload;
    const hasRoom = (seating: Seating): boolean => !seating.overload || seating.knows(account) || isAllFull;
    const { id: game, seats } = facts.schema;
    const { size = 1 } = params;
    const mayEnter = (seating: Seating): boolean =>
      hasRoom(seating) &&
      !tried.includes(seating.config.invite) &&
      (size === 1 || seating.freeSeats >= size || seating.knows(account));
    const candidates = directory.index.candidates({
      game,
      account,
      mayWait: seats.overflow === 'spectate',
      fits,
      mayEnter,
    });
    const found = chooseWorld(candidates, seats, fits, account);
    return found ? { seating: found, isNew: false } : start('play');
  }
}
