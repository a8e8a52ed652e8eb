import { EventEmitter } from 'node:events';
import { type Payload, payloadCheck, sameValue } from '../game/values.js';
import type { GameFacts } from '../host/loaded-game.js';
import type { Person } from '../host/step.js';
import type { Store } from '../store/store.js';
import type { RemoteWorld } from '../supervisor/remote-world.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { Clock } from '../wire/clock.js';
import type { Failure, GameInfo, WorldInfo } from '../wire/lobby-messages.js';
import type { Log } from '../wire/log.js';
import type { Account, Accounts } from './accounts.js';
import { denied, joinRefused, LobbyError, notAuthenticated, seatsClosed, unknownWorld } from './errors.js';
import { LEFT, Seating, type WorldTerms } from './seating.js';
import { Session, type Wire } from './session.js';

export interface LobbyParts {
  readonly supervisor: Supervisor;
  readonly accounts: Accounts;
  readonly store: Store;
  readonly clock: Clock;
  readonly log: Log;
  /** Whether all who may run a game may kill any of its worlds. */
  readonly openKill: boolean;
  pageOf(game: string): string | undefined;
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

const NOBODY: Person = { account: 0, name: 'Guest', guest: true };

/** The one implementation of every command. Gateways translate their wires onto it, one command of a session at a time. */
export class Lobby extends EventEmitter<{ started: [world: WorldInfo]; ended: [id: number, reason: string] }> {
  private readonly sessions = new Set<Session>();
  private readonly listed = new Map<number, Seating>();
  /** The worlds of each game, oldest first, with those that are still starting. */
  private readonly byGame = new Map<string, Set<Seating>>();
  private stopping = false;

  constructor(private readonly parts: LobbyParts) {
    super();
    this.setMaxListeners(0);
  }

  /** Brings back the stored worlds, with their seats held. */
  recover(): Promise<void> {
    return this.parts.supervisor.recoverAll((world, row) => {
      this.list(
        this.seatingFor({ kind: row.kind, owner: row.owner_id ?? undefined, facts: world.facts, options: {} }, world),
        world,
      );
    });
  }

  /** From now on a closed connection frees no seat: the next server holds them all. */
  stop(): void {
    this.stopping = true;
    for (const seating of this.listed.values()) for (const seat of seating.seats.values()) seat.cancelHold?.();
  }

  connect(name: string, wire: Wire): Session {
    const session = new Session(name, wire);
    this.sessions.add(session);
    this.parts.log.info(`${name} connected`);
    return session;
  }

  /** With `dropped`, the client did not mean to go, and a player's seat is held for a while. */
  disconnect(session: Session, dropped = false): Promise<void> {
    if (!this.sessions.delete(session)) return Promise.resolve();
    this.parts.log.info(`${session.name} disconnected.`);
    return session.turns.insist(async () => {
      const { seat } = session;
      if (!seat || this.stopping) return;
      const { holdMs } = seat.seating.facts.schema.seats;
      if (dropped && seat.player && holdMs) seat.seating.hold(seat, holdMs);
      else await this.unseat(session, LEFT);
    });
  }

  isPlaying(account: number): boolean {
    for (const session of this.sessions) if (session.seat && session.account?.id === account) return true;
    return false;
  }

  /** Makes a session another account's. Any seat that it has stays with the account that took it, so it is left. */
  async identify(session: Session, account: Account): Promise<void> {
    if (session.account && session.account.id !== account.id) await this.unseat(session, LEFT);
    session.account = account;
  }

  games(): GameInfo[] {
    const games = Array.from(this.parts.supervisor.games.values(), ({ schema: { id, name, description, seats } }) => ({
      id,
      name,
      description,
      seats: seats.max,
      page: this.parts.pageOf(id),
    }));
    return games.sort((a, b) => (a.id < b.id ? -1 : 1));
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
    const running = [...this.listed.values()].filter(({ closing }) => !closing);
    return running.map((seating) => this.describe(seating)).sort((a, b) => a.id - b.id);
  }

  world(id: number): Seating {
    const seating = this.listed.get(id);
    if (seating && !seating.closing) return seating;
    throw unknownWorld(id);
  }

  async run(session: Session, game: string, options: unknown = {}): Promise<WorldInfo> {
    const facts = this.game(game);
    if (!session.account || session.account.guest) throw denied();
    const seating = this.start({
      kind: 'run',
      owner: session.account.id,
      facts,
      options: this.checkOptions(facts, options),
    });
    await seating.started;
    return this.describe(seating);
  }

  async kill({ account }: Session, id: number): Promise<void> {
    const { terms, started } = this.world(id);
    if (!account || account.guest || !(account.admin || account.id === terms.owner || this.parts.openKill))
      throw denied();
    const ending = { cause: 'killed', reason: 'The world was killed' } as const;
    await this.parts.store.query('endWorld', id, ending);
    const seating = this.listed.get(id);
    if (seating) seating.closing = true;
    await (await started).stop(ending);
  }

  async join(session: Session, id: number, wishes: JoinWishes = {}): Promise<void> {
    const person = this.personOf(session);
    const seating = this.world(id);
    const { id: game } = seating.facts.schema;
    if (wishes.game && wishes.game !== game) throw joinRefused(`World ${id} is a world of ${game}`);
    await this.enter(session, person, seating, wishes);
  }

  /** Joins a world of the game that has these options, and starts one if there is none to join. */
  async play(session: Session, game: string, options: unknown = {}, request?: unknown): Promise<void> {
    const person = this.personOf(session);
    const facts = this.game(game);
    const wanted = this.checkOptions(facts, options);
    const fits = (seating: Seating): boolean =>
      Object.keys(options as object).every((name) => sameValue(wanted[name], seating.options[name]));
    const tried = new Set<Seating>();
    for (;;) {
      const seating = this.match(person, facts, (candidate) => !tried.has(candidate) && fits(candidate));
      if (!seating) break;
      try {
        return await this.enter(session, person, seating, { request });
      } catch (error) {
        // The game may have closed the seats while the join was on its way. Any other refusal would come again.
        if ((error as Error).message !== seatsClosed().message) throw error;
        tried.add(seating);
      }
    }
    await this.enter(session, person, this.start({ kind: 'play', owner: undefined, facts, options: wanted }), {
      request,
    });
  }

  /** The world that has this person's seat, or else the oldest with a free seat, or else one to wait in. */
  private match(person: Person, { schema }: GameFacts, fits: (seating: Seating) => boolean): Seating | undefined {
    const matching = [...(this.byGame.get(schema.id) ?? [])].filter((seating) => !seating.closing && fits(seating));
    // A world with one seat is someone's own, even while they are not in it.
    const shared = matching.filter((seating) => seating.isOpen && schema.seats.max > 1);
    return (
      matching.find(({ seats }) => seats.has(person.account)) ??
      shared.find(({ hasFreeSeat }) => hasFreeSeat) ??
      (schema.seats.overflow === 'spectate' ? shared[0] : undefined)
    );
  }

  /** Seats a session in a private world, which is not listed or kept and goes when its player does. */
  async practise(session: Session, game: string): Promise<void> {
    const facts = this.game(game);
    this.demandPlayable(session, facts);
    const seating = this.start({ kind: 'practice', owner: undefined, facts, options: this.checkOptions(facts, {}) });
    await this.enter(session, session.account ? this.personOf(session) : NOBODY, seating, {});
  }

  async leave(session: Session, why: Failure = LEFT): Promise<void> {
    if (!session.seat) throw new LobbyError('not-in-a-world', 'Not in a world');
    await this.unseat(session, why);
  }

  private async unseat({ seat }: Session, why: Failure): Promise<void> {
    await seat?.seating.vacate(seat, why);
  }

  private personOf({ account }: Session): Person {
    if (!account) throw notAuthenticated();
    return { account: account.id, name: account.name, guest: account.guest };
  }

  private checkOptions({ schema }: GameFacts, options: unknown): Payload {
    try {
      return payloadCheck(schema.options, 'options')(options);
    } catch (error) {
      throw new LobbyError('invalid-options', (error as Error).message);
    }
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

  private describe(seating: Seating): WorldInfo {
    const { id, listing, durable, options, facts, bots } = seating.world as RemoteWorld;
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
    };
  }

  private start(terms: WorldTerms): Seating {
    const { kind, owner, facts, options } = terms;
    const kept = kind === 'practice' ? undefined : { kind, owner_id: owner ?? null };
    const seating = this.seatingFor(terms, this.parts.supervisor.start(facts, options, kept));
    seating.started.then(
      (world) => {
        if (kept && this.list(seating, world)) this.emit('started', this.describe(seating));
      },
      () => this.byGame.get(facts.schema.id)?.delete(seating),
    );
    return seating;
  }

  private seatingFor(terms: WorldTerms, world: RemoteWorld | Promise<RemoteWorld>): Seating {
    const seating = new Seating(terms, world, this.parts);
    const { id } = terms.facts.schema;
    if (terms.kind !== 'practice') this.byGame.set(id, (this.byGame.get(id) ?? new Set()).add(seating));
    return seating;
  }

  /** Lists a world until it ends. Returns false for one that ended as it started. */
  private list(seating: Seating, world: RemoteWorld): boolean {
    const id = world.id as number;
    const unlist = (): boolean => this.listed.delete(id) && !!this.byGame.get(world.facts.schema.id)?.delete(seating);
    this.listed.set(id, seating);
    world.once('ended', ({ reason }) => unlist() && this.emit('ended', id, reason));
    if (world.ending) unlist();
    return !world.ending;
  }
}
