import { EventEmitter } from 'node:events';
import type { Clock } from '../base/clock.js';
import type { Log } from '../base/log.js';
import type { Store } from '../store/store.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { Failure, GameInfo, Match, QueueProgress, WorldInfo } from '../wire/messages/lobby.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import type { Person } from '../world/engine/step.js';
import type { Accounts } from './accounts/accounts.js';
import { accountOf, type Caller } from './accounts/caller.js';
import { SignInLimits } from './accounts/sign-in-limits.js';
import { adminOf, audit } from './admin/audit-log.js';
import { Chat } from './chat.js';
import { denied, joinRefused, LobbyError, notAuthenticated, notInAWorld, unknownWorld } from './errors.js';
import { Leaderboards } from './leaderboards.js';
import { type LimitSettings, Limits } from './limits/limits.js';
import { Overload, type Readings } from './limits/overload.js';
import { HttpTickets } from './matchmaking/http-tickets.js';
import { checkOptions } from './matchmaking/option-filter.js';
import type { QueueRequest } from './matchmaking/queue.js';
import { MatchQueue } from './matchmaking/queue.js';
import { type Permit, permitCheck, type RequirePermit } from './permissions.js';
import { enter, requirePlayable } from './seats/enter.js';
import { LEFT } from './seats/seating.js';
import { AccountSessions } from './sessions/account-sessions.js';
import { Session, type Ticket, type Wire } from './sessions/session.js';
import { Directory, describe } from './worlds/directory.js';
import { JoinLimits } from './worlds/join-limits.js';
import { controls, killable, mayKill } from './worlds/kill-rights.js';
import { ListUpdates } from './worlds/list-updates.js';
import { LocalWorlds } from './worlds/local-worlds.js';
import type { JoinParams, PlayParams, WorldEntry, Worlds } from './worlds/worlds.js';

export interface LobbyDeps {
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

const NOBODY: Person = { account: 0, name: 'Guest', guest: true };
const INVITE = /^[0-9a-f]{24}$/;
const MAX_PRIVATE_WORLDS = 10;
const LEFT_UNSTORED = 'You have left, but a crash would bring the seat back: the server cannot write to its disk';

/** The one implementation of every command. Gateways translate their wires onto it, one command of a session at a time. */
export class Lobby extends EventEmitter<{ started: [world: WorldInfo]; ended: [id: number, reason: string] }> {
  /** The worlds that run on this server. */
  readonly directory: Directory;
  /** The worlds that its sessions can reach, which in a cluster are those of every node. */
  places: Worlds;
  readonly members: AccountSessions;
  readonly records: Leaderboards;
  readonly chat: Chat;
  readonly watch: ListUpdates;
  readonly limits: Limits;
  readonly overload: Overload;
  readonly requirePermit: RequirePermit;
  readonly joinLimits: JoinLimits;
  readonly queue: MatchQueue;
  readonly polled: HttpTickets;
  readonly sessions = new Set<Session>();
  private stopping = false;
  private refreshing = { until: -Infinity, holdMs: 0 };

  constructor(private readonly deps: LobbyDeps) {
    super();
    this.setMaxListeners(0);
    const { supervisor, store, clock } = deps;
    this.limits = new Limits(deps.limits ?? {}, clock, deps.log);
    this.overload = new Overload(deps.limits ?? {}, deps.log);
    this.requirePermit = permitCheck(deps.permit);
    this.directory = new Directory(deps, {
      listed: (seating, world) => {
        if (seating.isPrivate) return;
        this.emit('started', describe(seating));
        world.once('ended', ({ reason }) => this.emit('ended', world.id as number, reason));
      },
    });
    this.queue = new MatchQueue({
      clock,
      factsOf: (game) => supervisor.games.get(game),
      startMatch: (...match) => this.places.startMatch(...match),
    });
    this.polled = new HttpTickets(this.queue, clock);
    this.places = new LocalWorlds(this.directory, store, this.queue, this.polled);
    this.joinLimits = new JoinLimits(this.limits, this.overload, this);
    this.members = new AccountSessions({
      ...deps,
      directory: this.directory,
      queue: this.queue,
      everyone: this.sessions,
      signIns: new SignInLimits(this.limits),
      requirePermit: this.requirePermit,
    });
    this.records = new Leaderboards(store, (game) => this.game(game).schema);
    this.chat = new Chat(clock, this.requirePermit);
    this.watch = new ListUpdates(clock, () => this.worlds());
  }

  /** From now on a closed connection frees no seat: the next server holds them all. */
  stop(): void {
    this.stopping = true;
    this.queue.stop();
    this.polled.close();
    for (const seating of this.directory.all()) seating.stopTimers();
  }

  connect(name: string, wire: Wire): Session {
    const session = new Session(name, wire);
    this.sessions.add(session);
    (this.deps.log.about?.({ address: wire.from?.ip }) ?? this.deps.log).info(`${name} connected`);
    return session;
  }

  /** Pages are about to be refreshed, so whoever goes within `withinMs` has their seat held for at least `holdMs`. */
  expectRefresh(withinMs: number, holdMs: number): void {
    this.refreshing = { until: this.deps.clock.now() + withinMs, holdMs };
  }

  /** With `dropped`, the client did not mean to go, and a player's seat is held for a while. */
  disconnect(session: Session, dropped = false): Promise<void> {
    if (!this.sessions.delete(session)) return Promise.resolve();
    this.deps.log.info(`${session.name} disconnected.`);
    return session.serial.runUnbounded(async () => {
      const { seat } = session;
      this.members.forget(session);
      if (!seat || this.stopping) return;
      const holdMs = Math.max(
        dropped ? seat.seating.facts.schema.seats.holdMs : 0,
        this.deps.clock.now() < this.refreshing.until ? this.refreshing.holdMs : 0,
      );
      if (seat.player && holdMs) seat.seating.hold(seat, holdMs);
      else await this.unseat(session, LEFT);
    });
  }

  games(): GameInfo[] {
    return [...this.deps.supervisor.games.keys()].sort().map((id) => this.gameInfo(id));
  }

  gameInfo(id: string): GameInfo {
    const { name, description, seats, options, queue } = this.game(id).schema;
    return { id, name, description, seats: seats.max, ...this.deps.pathsOf(id), options, queue: queue?.size };
  }

  game(id: string): GameFacts {
    const facts = this.deps.supervisor.games.get(id);
    if (facts) return facts;
    throw new LobbyError('unknown-game', `Unknown game id ${id}`);
  }

  gameAt(adapterPath: string): GameFacts | undefined {
    return [...this.deps.supervisor.games.values()].find(({ adapterPaths }) => adapterPaths.includes(adapterPath));
  }

  worlds(): WorldInfo[] {
    return this.places.all().flatMap((entry) => (entry.config.kind === 'private' ? [] : [entry.describe()]));
  }

  /** A world by its id or its invite code. A private world's id is as unknown as any, unless `mayKnow` says otherwise. */
  async entry(world: number | string, mayKnow: (entry: WorldEntry) => boolean = () => false): Promise<WorldEntry> {
    if (typeof world === 'number') {
      const entry = await this.places.find(world);
      if (entry && (entry.config.kind !== 'private' || mayKnow(entry))) return entry;
      throw unknownWorld(world);
    }
    const invite = world.trim().toLowerCase();
    const entry = INVITE.test(invite) && (await this.places.find(invite));
    if (entry) return entry;
    if (/^\d{1,10}$/.test(world))
      throw new LobbyError(
        'bad-request',
        `"${world}" is no invite. If it is a world's id, give it to join as a number`,
      );
    throw new LobbyError('unknown-invite', 'The invite is wrong, or its world has ended');
  }

  async worldInfo(world: number | string): Promise<WorldInfo> {
    return (await this.entry(world)).describe();
  }

  async run(caller: Caller, game: string, options?: unknown): Promise<WorldInfo & { invite: string }> {
    const { account } = caller;
    const facts = this.game(game);
    if (!account || account.guest) throw denied();
    this.requirePermit(caller, { action: 'run', game });
    const checked = checkOptions(facts.schema, options);
    this.joinLimits.world(caller);
    const entry = await this.places.run(account.id, facts, checked);
    return { ...entry.describe(), invite: entry.config.invite };
  }

  killable(caller: Caller): number[] {
    return killable(caller, this.places.all(), this.deps.openKill, this.requirePermit);
  }

  async kill(caller: Caller, id: number): Promise<void> {
    const entry = await this.entry(id, (found) => controls(caller, found));
    if (!mayKill(caller, entry, this.deps.openKill)) throw denied();
    this.requirePermit(caller, { action: 'kill', game: entry.game });
    await entry.kill();
    if (caller.account?.admin) audit(this.deps.log, adminOf(caller), `killed world ${id}`);
  }

  /** `world` is an id or an invite code. The id of a private world does only for who has a seat in it. */
  async join(session: Session, world: number | string, params: JoinParams = {}): Promise<void> {
    const person = this.personOf(session);
    const entry = await this.entry(world, ({ seats }) => seats(person.account));
    const { game } = entry;
    if (params.game && params.game !== game) throw joinRefused(`World ${entry.describe().id} is a world of ${game}`);
    this.requirePermit(session, { action: params.spectate ? 'spectate' : 'play', game });
    if (params.spectate || !(params.resume || entry.knows(person.account))) this.joinLimits.newcomer(session);
    await entry.enter(session, this.personOf(session), params);
  }

  /** Joins a world of the game that has the options wished for, and starts one if there is none to join. */
  async play(session: Session, game: string, params: PlayParams = {}, tried: readonly string[] = []): Promise<void> {
    const person = this.personOf(session);
    const facts = this.game(game);
    requirePlayable(session, facts);
    this.requirePlay(session, game, params);
    await this.places.play(person.account, facts, params, tried, (entry, isNew) =>
      entry.enter(session, person, { request: params.request }).catch((error: LobbyError) => {
        // The game may have closed the seats while the join was on its way. Any other refusal would come again.
        if (error.refusal?.cause !== 'closed' || isNew) throw error;
        return this.play(session, game, params, [...tried, entry.config.invite]);
      }),
    );
  }

  /** Like `play`, for a caller with no session: the seat is kept for one of theirs, in place of any kept before. */
  async findSeat(caller: Caller, game: string, params: PlayParams): Promise<Match> {
    const { id } = accountOf(caller);
    const facts = this.game(game);
    this.requirePlay(caller, game, params);
    return this.places.keepSeat(id, facts, params);
  }

  private requirePlay(caller: Caller, game: string, params: PlayParams): void {
    this.requirePermit(caller, { action: 'play', game });
    if (!params.private) return this.joinLimits.quickPlay(caller, this.game(game).schema, params);
    const own = this.places.ownedBy(accountOf(caller).id).filter(({ kind }) => kind === 'private');
    if (own.length >= MAX_PRIVATE_WORLDS)
      throw new LobbyError('too-many', `You have ${MAX_PRIVATE_WORLDS} private worlds already`);
    this.joinLimits.world(caller);
  }

  /** Puts a session in a game's queue. Its ticket goes when the session does. */
  async enqueue(
    session: Session,
    game: string,
    options: unknown,
    onProgress: (progress: QueueProgress) => void = () => {},
  ): Promise<Ticket> {
    const ticket = await this.places.enqueue(await this.queueRequest(session, game, options), onProgress);
    session.waitWith(ticket);
    return ticket;
  }

  async queueRequest(caller: Caller, game: string, options: unknown): Promise<QueueRequest> {
    const { id: account } = accountOf(caller);
    const facts = this.game(game);
    const checked = checkOptions(facts.schema, options);
    if (caller instanceof Session) requirePlayable(caller, facts);
    this.requirePermit(caller, { action: 'play', game });
    this.joinLimits.newcomer(caller);
    const rating = await this.deps.store.query('rating', game, account);
    if (caller.account?.id !== account) throw notAuthenticated();
    return { account, rating, game, options: checked };
  }

  /** Seats a session in a world of its own, which is not listed or kept and goes when its player does. */
  async practise(session: Session, game: string): Promise<void> {
    const facts = this.game(game);
    requirePlayable(session, facts);
    this.requirePermit(session, { action: 'play', game });
    this.joinLimits.newcomer(session);
    const seating = this.directory.start({ kind: 'practice', facts, options: checkOptions(facts.schema) });
    await enter(seating, session, session.account ? this.personOf(session) : NOBODY, {});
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
}
