import { EventEmitter } from 'node:events';
import type { GameFacts } from '../host/loaded-game.js';
import type { Person } from '../host/step.js';
import type { Store } from '../store/store.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { Clock } from '../wire/clock.js';
import type { Failure, GameInfo, Match, QueueProgress, WorldInfo } from '../wire/lobby-messages.js';
import type { Log } from '../wire/log.js';
import type { Accounts } from './accounts.js';
import { adminOf, logDeed } from './actor.js';
import { Chat } from './chat.js';
import { Directory, describe } from './directory.js';
import { denied, joinRefused, LobbyError, notAuthenticated, notInAWorld } from './errors.js';
import { type LimitSettings, Limits } from './limits.js';
import { MatchQueue } from './match-queue.js';
import { Members } from './members.js';
import { checkOptions, type Filter, wishesOf } from './option-wishes.js';
import { Overload, type Readings } from './overload.js';
import { type DemandPermit, demandOf, type Permit } from './permit.js';
import { PlayerRecords } from './player-records.js';
import { LEFT, type Seating } from './seating.js';
import { accountOf, type Caller, Session, type Ticket, type Wire } from './session.js';
import { SignInLimits } from './sign-in-limits.js';
import { WorldWatch } from './world-watch.js';

export interface LobbyParts {
  readonly supervisor: Supervisor;
  readonly accounts: Accounts;
  readonly store: Store;
  readonly clock: Clock;
  readonly log: Log;
  /** Whether all who may run a game may kill any of its worlds. */
  readonly openKill: boolean;
  readonly permit?: Permit;
  readonly limits?: LimitSettings & Partial<Readings>;
  pathsOf(game: string): Pick<GameInfo, 'page' | 'cover' | 'replayScript'>;
}

export interface JoinWishes {
  readonly spectate?: boolean;
  /** Only take back a seat that the account has. */
  readonly resume?: boolean;
  /** Refuse a world of any other game. */
  readonly game?: string;
  /** Passed to the game's `admit`. */
  readonly request?: unknown;
}

export interface PlayWishes {
  readonly options?: object;
  readonly filter?: Filter;
  /** Start a private world, whatever others there are. */
  readonly private?: boolean;
  readonly request?: unknown;
}

const NOBODY: Person = { account: 0, name: 'Guest', guest: true };
const MAX_PRIVATE_WORLDS = 10;
const LEFT_UNSTORED = 'You have left, but a crash would bring the seat back: the server cannot write to its disk';

/** The one implementation of every command. Gateways translate their wires onto it, one command of a session at a time. */
export class Lobby extends EventEmitter<{ started: [world: WorldInfo]; ended: [id: number, reason: string] }> {
  readonly directory: Directory;
  readonly members: Members;
  readonly records: PlayerRecords;
  readonly chat: Chat;
  readonly watch: WorldWatch;
  readonly limits: Limits;
  readonly overload: Overload;
  readonly demand: DemandPermit;
  private readonly queue: MatchQueue;
  readonly sessions = new Set<Session>();
  private stopping = false;
  private refreshing = { until: -Infinity, holdMs: 0 };

  constructor(private readonly parts: LobbyParts) {
    super();
    this.setMaxListeners(0);
    const { supervisor, store, clock } = parts;
    this.limits = new Limits(parts.limits ?? {}, clock, parts.log);
    this.overload = new Overload(parts.limits ?? {}, parts.log);
    this.demand = demandOf(parts.permit);
    this.directory = new Directory(parts, {
      started: (world) => this.emit('started', world),
      ended: (id, reason) => this.emit('ended', id, reason),
    });
    this.queue = new MatchQueue({
      clock,
      factsOf: (game) => supervisor.games.get(game),
      startMatch: (facts, options, accounts) =>
        this.keepSeats(this.directory.start({ kind: 'play', facts, options }), accounts),
    });
    this.members = new Members({
      ...parts,
      directory: this.directory,
      queue: this.queue,
      everyone: this.sessions,
      signIns: new SignInLimits(this.limits),
      demand: this.demand,
    });
    this.records = new PlayerRecords(store, (game) => this.game(game).schema);
    this.chat = new Chat(clock, this.demand);
    this.watch = new WorldWatch(clock, () => this.worlds());
  }

  /** From now on a closed connection frees no seat: the next server holds them all. */
  stop(): void {
    this.stopping = true;
    this.queue.stop();
    for (const seating of this.directory.all()) seating.stopTimers();
  }

  connect(name: string, wire: Wire): Session {
    const session = new Session(name, wire);
    this.sessions.add(session);
    this.parts.log.info(`${name} connected`);
    return session;
  }

  /** Pages are about to be refreshed, so whoever goes within `withinMs` has their seat held for at least `holdMs`. */
  expectRefresh(withinMs: number, holdMs: number): void {
    this.refreshing = { until: this.parts.clock.now() + withinMs, holdMs };
  }

  /** With `dropped`, the client did not mean to go, and a player's seat is held for a while. */
  disconnect(session: Session, dropped = false): Promise<void> {
    if (!this.sessions.delete(session)) return Promise.resolve();
    this.parts.log.info(`${session.name} disconnected.`);
    return session.turns.insist(async () => {
      const { seat } = session;
      this.members.forget(session);
      if (!seat || this.stopping) return;
      const holdMs = Math.max(
        dropped ? seat.seating.facts.schema.seats.holdMs : 0,
        this.parts.clock.now() < this.refreshing.until ? this.refreshing.holdMs : 0,
      );
      if (seat.player && holdMs) seat.seating.hold(seat, holdMs);
      else await this.unseat(session, LEFT);
    });
  }

  games(): GameInfo[] {
    return [...this.parts.supervisor.games.keys()].sort().map((id) => this.gameInfo(id));
  }

  gameInfo(id: string): GameInfo {
    const { name, description, seats, options, queue } = this.game(id).schema;
    return { id, name, description, seats: seats.max, ...this.parts.pathsOf(id), options, queue: queue?.size };
  }

  game(id: string): GameFacts {
    const facts = this.parts.supervisor.games.get(id);
    if (facts) return facts;
    throw new LobbyError('unknown-game', `Unknown game id ${id}`);
  }

  gameAt(adapterPath: string): GameFacts | undefined {
    return [...this.parts.supervisor.games.values()].find(({ adapterPaths }) => adapterPaths.includes(adapterPath));
  }

  worlds(): WorldInfo[] {
    return this.directory.listed();
  }

  /** A world by its id, or by an invite code. */
  worldInfo(world: number | string): WorldInfo {
    return describe(typeof world === 'string' ? this.directory.withInvite(world) : this.directory.withId(world));
  }

  async run(caller: Caller, game: string, options?: unknown): Promise<WorldInfo & { invite: string }> {
    const { account } = caller;
    const facts = this.game(game);
    if (!account || account.guest) throw denied();
    this.demand(caller, { action: 'run', game });
    const terms = { kind: 'run', owner: account.id, facts, options: checkOptions(facts.schema, options) } as const;
    const seating = this.directory.start(terms);
    await seating.started;
    return { ...describe(seating), invite: seating.terms.invite };
  }

  async kill(caller: Caller, id: number): Promise<void> {
    const { account } = caller;
    const controls = ({ terms }: Seating): boolean => !!account && (!!account.admin || account.id === terms.owner);
    const seating = this.directory.withId(id, controls);
    if (!controls(seating) && !(this.parts.openKill && account && !account.guest)) throw denied();
    this.demand(caller, { action: 'kill', game: seating.facts.schema.id });
    const ending = { cause: 'killed', reason: 'The world was killed' } as const;
    await this.parts.store.query('endWorld', id, ending);
    if (account?.admin) logDeed(this.parts.log, adminOf(caller), `killed world ${id}`);
    seating.closing = true;
    await (await seating.started).stop(ending);
  }

  /** `world` is an id or an invite code. The id of a private world does only for who has a seat in it. */
  async join(session: Session, world: number | string, wishes: JoinWishes = {}): Promise<void> {
    const person = this.personOf(session);
    const seating =
      typeof world === 'string'
        ? this.directory.withInvite(world)
        : this.directory.withId(world, ({ seats }) => seats.has(person.account));
    const { id: game } = seating.facts.schema;
    if (wishes.game && wishes.game !== game) throw joinRefused(`World ${seating.world?.id} is a world of ${game}`);
    this.demand(session, { action: wishes.spectate ? 'spectate' : 'play', game });
    await this.enter(session, person, seating, wishes);
  }

  /** Joins a world of the game that has the options wished for, and starts one if there is none to join. */
  async play(session: Session, game: string, wishes: PlayWishes = {}): Promise<void> {
    const person = this.personOf(session);
    const { request } = wishes;
    this.demandPlayable(session, this.game(game));
    this.demand(session, { action: 'play', game });
    const tried = new Set<Seating>();
    for (;;) {
      const { seating, isNew } = this.choose(person.account, game, wishes, tried);
      try {
        return await this.enter(session, person, seating, { request });
      } catch (error) {
        // The game may have closed the seats while the join was on its way. Any other refusal would come again.
        if ((error as LobbyError).refusal?.cause !== 'closed' || isNew) throw error;
        tried.add(seating);
      }
    }
  }

  /** Like `play`, for a caller with no session: the seat is kept for one of theirs, in place of any kept before. */
  async findSeat(caller: Caller, game: string, wishes: PlayWishes): Promise<Match> {
    const { id } = accountOf(caller);
    this.demand(caller, { action: 'play', game: this.game(game).schema.id });
    const { seating } = this.choose(id, game, wishes, new Set());
    for (const other of this.directory.all()) if (other !== seating) other.stopExpecting(id);
    return this.keepSeats(seating, [id]);
  }

  /** The world that has this account's seat, or else the oldest with a free one, or one to wait in, or a new one. */
  private choose(
    account: number,
    game: string,
    wishes: PlayWishes,
    tried: ReadonlySet<Seating>,
  ): { seating: Seating; isNew: boolean } {
    const facts = this.game(game);
    const { max, overflow } = facts.schema.seats;
    const { fits, forNewWorld: options } = wishesOf(facts.schema, wishes.options, wishes.filter);
    if (wishes.private) {
      const own = this.directory.all().filter(({ isPrivate, terms }) => isPrivate && terms.owner === account);
      if (own.length < MAX_PRIVATE_WORLDS)
        return { seating: this.directory.start({ kind: 'private', owner: account, facts, options }), isNew: true };
      throw new LobbyError('too-many', `You have ${MAX_PRIVATE_WORLDS} private worlds already`);
    }
    const matching = this.directory
      .ofGame(game)
      .filter((seating) => !seating.isPrivate && !tried.has(seating) && fits(seating.options));
    // A world with one seat is someone's own, even while they are not in it.
    const shared = matching.filter((seating) => seating.isOpen && max > 1);
    const found =
      matching.find((seating) => seating.seats.has(account) || seating.expects(account)) ??
      shared.find(({ hasFreeSeat }) => hasFreeSeat) ??
      (overflow === 'spectate' ? shared.at(0) : undefined);
    return { seating: found ?? this.directory.start({ kind: 'play', facts, options }), isNew: !found };
  }

  /** Puts the caller in a game's queue. A session's ticket goes when the session does. */
  async enqueue(
    caller: Caller,
    game: string,
    options: unknown,
    onProgress: (progress: QueueProgress) => void = () => {},
  ): Promise<Ticket> {
    const { id: account } = accountOf(caller);
    const facts = this.game(game);
    const checked = checkOptions(facts.schema, options);
    if (caller instanceof Session) this.demandPlayable(caller, facts);
    this.demand(caller, { action: 'play', game });
    const rating = await this.parts.store.query('rating', game, account);
    if (caller.account?.id !== account) throw notAuthenticated();
    const ticket = this.queue.add({ account, rating }, game, checked, onProgress);
    if (caller instanceof Session) caller.waitWith(ticket);
    return ticket;
  }

  private async keepSeats(seating: Seating, accounts: readonly number[]): Promise<Match> {
    for (const account of accounts) seating.expect(account);
    return { world: (await seating.started).id as number, invite: seating.terms.invite };
  }

  /** Seats a session in a world of its own, which is not listed or kept and goes when its player does. */
  async practise(session: Session, game: string): Promise<void> {
    const facts = this.game(game);
    this.demandPlayable(session, facts);
    this.demand(session, { action: 'play', game });
    const seating = this.directory.start({ kind: 'practice', facts, options: checkOptions(facts.schema) });
    await this.enter(session, session.account ? this.personOf(session) : NOBODY, seating, {});
  }

  /** Nobody is kept in a seat by a full disk, but neither are they told that all is well. */
  async leave({ seat }: Session): Promise<void> {
    if (!seat) throw notInAWorld();
    if (!(await seat.seating.vacate(seat, LEFT))) throw new LobbyError('storage', LEFT_UNSTORED);
  }

  async unseat({ seat }: Session, why: Failure): Promise<void> {
    await seat?.seating.vacate(seat, why);
  }

  private personOf(session: Session): Person {
    const { id, name, guest } = accountOf(session);
    return { account: id, name, guest };
  }

  private demandPlayable(session: Session, facts: GameFacts): void {
    const objection = session.wire.objection?.(facts);
    if (objection) throw joinRefused(objection);
  }

  private async enter(session: Session, person: Person, seating: Seating, wishes: JoinWishes): Promise<void> {
    this.demandPlayable(session, seating.facts);
    const own = wishes.spectate ? undefined : seating.seats.get(person.account);
    if (own?.taking) {
      await own.taking;
      return this.enter(session, person, seating, wishes);
    }
    if (own && own === session.seat) return;
    if (own) {
      const leaving = this.unseat(session, LEFT);
      seating.attach(own, session);
      return leaving;
    }
    if (wishes.resume) throw new LobbyError('seat-lost', 'Your seat is no longer held');
    if (!wishes.spectate && session.seat?.seating === seating && session.seat.role === 'waiting') return;
    const seat = seating.reserve(person, wishes.spectate ?? false);
    await seating.take(seat, session, wishes.request, () => this.unseat(session, LEFT));
  }
}
