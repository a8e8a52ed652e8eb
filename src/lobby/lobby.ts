import type { Log } from '../base/log.js';
import type { Store } from '../store/store.js';
import type { Failure, Match, QueueProgress, Resume, SeatInfo, WorldInfo } from '../wire/messages/lobby.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import type { Person } from '../world/engine/step.js';
import { accountOf, type Caller } from './accounts/caller.js';
import { adminOf, audit } from './admin/audit-log.js';
import { denied, joinRefused, LobbyError, notAuthenticated, notInAWorld, unknownWorld } from './errors.js';
import type { Games } from './games.js';
import type { TicketStatus } from './matchmaking/http-tickets.js';
import { checkOptions } from './matchmaking/option-filter.js';
import type { QueueRequest } from './matchmaking/queue.js';
import type { QueuePlaces } from './matchmaking/queue-places.js';
import type { RequirePermit } from './permissions.js';
import { enter, requirePlayable } from './seats/enter.js';
import { LEFT } from './seats/seating.js';
import { Session, type Ticket } from './sessions/session.js';
import type { Directory } from './worlds/directory.js';
import { worldsWithSeat, worldToResume } from './worlds/held-seats.js';
import type { JoinLimits } from './worlds/join-limits.js';
import { controls, killable, mayKill } from './worlds/kill-rights.js';
import type { JoinParams, PlayParams, WorldEntry, Worlds } from './worlds/worlds.js';

interface LobbyDeps {
  readonly games: Games;
  readonly worlds: Worlds;
  /** For practice worlds, which stay on this server. */
  readonly directory: Directory;
  readonly joinLimits: JoinLimits;
  readonly queuePlaces: QueuePlaces;
  readonly requirePermit: RequirePermit;
  readonly store: Store;
  readonly log: Log;
  /** Whether all who may run a game may kill any of its worlds. */
  readonly openKill: boolean;
}

const NOBODY: Person = { account: 0, name: 'Guest', guest: true };
const INVITE = /^[0-9a-f]{24}$/;
/** The codes with which a seat that was there a moment ago turns out not to be. */
const GONE_MEANWHILE = ['seat-lost', 'unknown-invite', 'unknown-world', 'world-full', 'join-refused'];
const LEFT_UNSTORED = 'You have left, but a crash would bring the seat back: the server cannot write to its disk';

const matchIn = (entry: WorldEntry): Match => ({ world: entry.describe().id, invite: entry.config.invite });

/**
 * The commands that find, start, enter, leave and end worlds, with the rights and limits on each. Gateways translate
 * their wires onto it, one command of a session at a time.
 */
export class Lobby {
  constructor(private readonly deps: LobbyDeps) {}

  /** A world by its id or its invite code. A private world's id is as unknown as any, unless `mayKnow` says otherwise. */
  async find(world: number | string, mayKnow: (entry: WorldEntry) => boolean = () => false): Promise<WorldEntry> {
    if (typeof world === 'number') {
      const entry = await this.deps.worlds.find(world);
      if (entry && (entry.config.kind !== 'private' || mayKnow(entry))) return entry;
      throw unknownWorld(world);
    }
    const invite = world.trim().toLowerCase();
    const entry = INVITE.test(invite) && (await this.deps.worlds.find(invite));
    if (entry) return entry;
    throw new LobbyError('unknown-invite', 'The invite is wrong, or its world has ended');
  }

  async worldInfo(world: number | string): Promise<WorldInfo> {
    return (await this.find(world)).describe();
  }

  async run(caller: Caller, game: string, options?: unknown): Promise<WorldInfo & { invite: string }> {
    const { account } = caller;
    const facts = this.deps.games.require(game);
    if (!account || account.guest) throw denied();
    this.deps.requirePermit(caller, { action: 'run', game });
    const checked = checkOptions(facts.schema, options);
    this.deps.joinLimits.world(caller);
    const entry = await this.deps.worlds.run(account.id, facts, checked);
    return { ...entry.describe(), invite: entry.config.invite };
  }

  /** Of the worlds with these ids, or of all. */
  killable(caller: Caller, among?: readonly number[]): number[] {
    const { worlds, openKill, requirePermit } = this.deps;
    return killable(caller, worlds.all(among), openKill, requirePermit);
  }

  async kill(caller: Caller, id: number): Promise<void> {
    const entry = await this.find(id, (found) => controls(caller, found));
    if (!mayKill(caller, entry, this.deps.openKill)) throw denied();
    this.deps.requirePermit(caller, { action: 'kill', game: entry.game });
    await entry.kill();
    if (caller.account?.admin) audit(this.deps.log, adminOf(caller), `killed world ${id}`);
  }

  /** `world` is an id or an invite code. The id of a private world does only for who has a seat in it. */
  async join(session: Session, world: number | string, params: JoinParams = {}): Promise<void> {
    const person = this.personOf(session);
    if (typeof world === 'string' && /^\d{1,10}$/.test(world))
      throw new LobbyError(
        'bad-request',
        `"${world}" is no invite. If it is a world's id, give it to join as a number`,
      );
    const entry = await this.find(world, (found) => found.seats(person.account));
    const { game } = entry;
    if (params.game && params.game !== game) throw joinRefused(`World ${entry.describe().id} is a world of ${game}`);
    this.deps.requirePermit(session, { action: params.spectate ? 'spectate' : 'play', game });
    if (params.spectate || !(params.resume || entry.knows(person.account)))
      this.deps.joinLimits.newcomer(session, entry);
    await entry.enter(session, this.personOf(session), params);
  }

  /** The worlds in which the caller has a seat. Those that wait for them come first. */
  seats({ account }: Caller): SeatInfo[] {
    const entries = account ? worldsWithSeat(this.deps.worlds, account.id) : [];
    return entries.map((entry) => ({ ...matchIn(entry), game: entry.game }));
  }

  /** Takes the seat that `params.resume` leads back to, and returns whether there was one. */
  private async resume(session: Session, facts: GameFacts, params: PlayParams): Promise<boolean> {
    const { id } = accountOf(session);
    const wanted = { ...params, private: params.private || undefined };
    const entry = await worldToResume(this.deps.worlds, id, facts.schema, wanted);
    if (!entry) return false;
    return this.join(session, entry.config.invite, { request: params.request, resume: entry.knows(id) }).then(
      () => true,
      (error: LobbyError) => (GONE_MEANWHILE.includes(error.code) ? false : Promise.reject(error)),
    );
  }

  /** Joins a world of the game that has the options wished for, and starts one if there is none to join. */
  async play(session: Session, game: string, params: PlayParams = {}, tried: readonly string[] = []): Promise<void> {
    const person = this.personOf(session);
    const facts = this.deps.games.require(game);
    requirePlayable(session, facts);
    if (params.resume && !tried.length && (await this.resume(session, facts, params))) return;
    if (params.private) await this.makeRoom(session, game);
    this.requirePlay(session, game, params);
    await this.deps.worlds.play(person.account, facts, params, tried, (entry, isNew) =>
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
    const facts = this.deps.games.require(game);
    if (params.private) await this.makeRoom(caller, game);
    this.requirePlay(caller, game, params);
    return this.deps.worlds.keepSeat(id, facts, params);
  }

  private makeRoom(caller: Caller, game: string): Promise<void> {
    this.deps.requirePermit(caller, { action: 'play', game });
    return this.deps.joinLimits.makeRoom(caller);
  }

  private requirePlay(caller: Caller, game: string, params: PlayParams): void {
    this.deps.requirePermit(caller, { action: 'play', game });
    if (params.private) this.deps.joinLimits.privateWorld(caller);
    else this.deps.joinLimits.quickPlay(caller, this.deps.games.require(game).schema, params);
  }

  /** The match that `resume` leads back to, in place of a new wait. */
  async matchToResume(
    caller: Caller,
    game: string,
    wanted: { options?: object; resume?: Resume },
  ): Promise<Match | undefined> {
    const { schema } = this.deps.games.require(game);
    const params = { ...wanted, private: false };
    const entry = schema.queue && (await worldToResume(this.deps.worlds, accountOf(caller).id, schema, params));
    return entry && matchIn(entry);
  }

  /** Puts a session in a game's queue. Its ticket goes when the session does, and its place is held if it drops. */
  async enqueue(
    session: Session,
    game: string,
    options: unknown,
    onProgress: (progress: QueueProgress) => void = () => {},
  ): Promise<Ticket> {
    const { queuePlaces, worlds } = this.deps;
    const request = await this.queueRequest(session, game, options);
    const ticket = await queuePlaces.take(request, (placed) => {
      if (session.account?.id !== request.account) throw notAuthenticated();
      return worlds.enqueue(placed, onProgress);
    });
    session.waitWith(ticket);
    return ticket;
  }

  /** Also gives up a place that is held from an earlier connection. */
  unqueue({ ticket, account }: Session): void {
    if (ticket) ticket.cancel();
    else if (account) this.deps.queuePlaces.giveUp(account.id);
  }

  /** Like `enqueue`, for a caller with no session, who then asks after their ticket. */
  async addTicket(caller: Caller, game: string, options: unknown): Promise<TicketStatus> {
    return this.deps.worlds.httpTickets.add(await this.queueRequest(caller, game, options));
  }

  async pollTicket(caller: Caller): Promise<TicketStatus> {
    return this.deps.worlds.httpTickets.poll(accountOf(caller).id);
  }

  async removeTicket(caller: Caller): Promise<void> {
    await this.deps.worlds.httpTickets.remove(accountOf(caller).id);
  }

  private async queueRequest(caller: Caller, game: string, options: unknown): Promise<QueueRequest> {
    const { id: account } = accountOf(caller);
    const facts = this.deps.games.require(game);
    const checked = checkOptions(facts.schema, options);
    if (caller instanceof Session) requirePlayable(caller, facts);
    this.deps.requirePermit(caller, { action: 'play', game });
    this.deps.joinLimits.newcomer(caller);
    const rating = await this.deps.store.query('rating', game, account);
    if (caller.account?.id !== account) throw notAuthenticated();
    return { account, rating, game, options: checked };
  }

  /** Seats a session in a world of its own, which is not listed or kept and goes when its player does. */
  async practise(session: Session, game: string): Promise<void> {
    const facts = this.deps.games.require(game);
    requirePlayable(session, facts);
    this.deps.requirePermit(session, { action: 'play', game });
    this.deps.joinLimits.newcomer(session, this.deps.directory);
    const seating = this.deps.directory.start({ kind: 'practice', facts, options: checkOptions(facts.schema) });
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
