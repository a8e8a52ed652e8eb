import type { Clock } from '../../base/clock.js';
import type { Payload } from '../../game/schema/values.js';
import { Refused, type Running, refusalAfter } from '../../host/protocol/messages.js';
import type { Store } from '../../store/store.js';
import type { WorldKind } from '../../store/tables.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { ChatMessage, Failure } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Person } from '../../world/engine/step.js';
import type { Ending } from '../../world/journal/records.js';
import { WorldChat } from '../chat.js';
import { joinFailed, seatsClosed, worldFull } from '../errors.js';
import { type Seat, type SeatOccupant, tellUnseated } from '../sessions/session.js';
import { Admission } from './admission.js';
import { EXPECT_MS, Expected } from './expected.js';
import { promoteSpectators } from './promotion.js';
import { failureAfter, LEFT, LOST, REPLACED, TRANSFERRED } from './reasons.js';
import { Returning } from './returning.js';
import type { SavedDataLock } from './saved-data-lock.js';
import { cancelTimerOf, setState } from './seat-state.js';

const HOLD_AFTER_RESTART_MS = 60_000;

/** How long a private world waits with nobody in it, so that its invite outlasts a break. */
export const PRIVATE_EMPTY_MS = 300_000;
/** How long a world that has come from another node waits for its gateways, before its players count as away. */
const ARRIVAL_MS = 2000;
/** How long a player who has come with a group has to take their seat, before they count as away. */
export const FOLLOW_MS = 5000;

export const MAX_SPECTATORS = 10_000;

export interface WorldConfig {
  readonly kind: WorldKind | 'practice';
  readonly owner?: number;
  readonly invite: string;
  readonly key?: string;
  /** The account against whose limit of lasting worlds it counts. */
  readonly maker?: number;
  readonly facts: GameFacts;
  readonly options: Payload;
}

export interface SeatingDeps {
  readonly savedData: SavedDataLock;
  readonly store: Store;
  readonly clock: Clock;
  /** Something that a list of worlds shows has changed, or how this account stands. */
  changed?(seating: Seating, account?: number): void;
}

/**
 * - `starting`: the world is being made, and seats can be reserved already.
 * - `recovering`: the world is being rebuilt, and has yet to say who its players are.
 * - `arriving`: it has come from another node, and waits a moment for its gateways.
 * - `sleeping`: it is being put to sleep. If it has work to do after all, it goes on `running`.
 * - `closing`: it is on its way out. Any state can lead here, and none follows.
 */
type SeatingState = 'starting' | 'recovering' | 'arriving' | 'running' | 'sleeping' | 'closing';

let lastOrder = 0;

/**
 * Who is in one world. A seat is reserved at once, before anything is awaited, and counts from then on: so no rush of
 * joins can overfill a world, and a world that is still starting already takes them.
 */
export class Seating {
  /** Lower for an older world. */
  readonly order = ++lastOrder;
  /** Absent while the world is starting. */
  world: LocalWorldHandle | undefined;
  readonly started: Promise<LocalWorldHandle>;
  private state: SeatingState;
  /** By account. */
  readonly seats = new Map<number, Seat>();
  readonly spectators = new Set<Seat>();
  /** Those who have been told to come, and those whom a transfer is about to bring. Only the first may walk in. */
  private readonly expected: Expected;
  private readonly promised: Expected;
  /** When a transfer last took a player away. The other world may yet send them back. */
  private transferredAt = -Infinity;
  /** Cancels the wait after which an empty world ends. */
  private cancelEnd: (() => void) | undefined;
  private chat: WorldChat | undefined;
  readonly admission: Admission;
  readonly returning: Returning;
  /** By account, the players whose leave is not known to be stored. */
  private leaving: Map<number, number> | undefined;

  constructor(
    readonly config: WorldConfig,
    /** A world that is being recovered, or one that is being started. */
    world: LocalWorldHandle | Promise<LocalWorldHandle>,
    private readonly deps: SeatingDeps,
  ) {
    this.admission = new Admission(deps.savedData, deps.store);
    this.expected = new Expected(deps.clock, (account) => this.stopExpecting(account));
    this.promised = new Expected(deps.clock, (account) => this.stopExpecting(account, this.promised));
    this.returning = new Returning(deps.clock, () => this.world?.stopAwaitingPlayers());
    this.state = world instanceof Promise ? 'starting' : 'recovering';
    this.started =
      world instanceof Promise ? world.then((running) => this.follow(running)) : Promise.resolve(this.follow(world));
  }

  get facts(): GameFacts {
    return this.world?.facts ?? this.config.facts;
  }

  get options(): Payload {
    return this.world?.options ?? this.config.options;
  }

  get isClosing(): boolean {
    return this.state === 'closing' || this.state === 'sleeping';
  }

  get isSleeping(): boolean {
    return this.state === 'sleeping';
  }

  get isRecovering(): boolean {
    return this.state === 'recovering';
  }

  get isLasting(): boolean {
    return !!this.facts.schema.lasting && this.config.kind !== 'practice';
  }

  get keepsSeats(): boolean {
    return this.isLasting && !!this.facts.schema.seats.keep;
  }

  /** Whether nobody is connected, on their way in or out, or in a seat that will run out. */
  get isUnused(): boolean {
    if (this.state !== 'running' || this.spectators.size || this.expected.size || this.promised.size || this.leaving)
      return false;
    for (const { state } of this.seats.values()) if (state.is !== 'held' || !state.isKept) return false;
    return true;
  }

  setSleeping(isSleeping: boolean): void {
    if (this.state === 'closing') return;
    this.state = isSleeping ? 'sleeping' : 'running';
    this.deps.changed?.(this);
  }

  get isOpen(): boolean {
    return !this.isClosing && !this.isRecovering && this.world?.listing.open !== false && !this.world?.paused;
  }

  /** While the world's host takes no new players, why. */
  get overload(): string | undefined {
    return this.world?.host?.gauge.overload;
  }

  get isPrivate(): boolean {
    return this.config.kind === 'private';
  }

  get freeSeats(): number {
    return this.facts.schema.seats.max - this.seats.size - this.expected.size - this.promised.size;
  }

  private get isFull(): boolean {
    return this.freeSeats <= 0;
  }

  get hasFreeSeat(): boolean {
    return this.isOpen && !this.isFull;
  }

  say(message: ChatMessage): void {
    (this.chat ??= new WorldChat(this.deps.clock)).pass(message, [...this.seats.values(), ...this.spectators]);
  }

  /** Whether the account has a seat here, or one is kept for it. */
  knows(account: number): boolean {
    return this.seats.has(account) || this.expected.has(account);
  }

  holds(account: number): boolean {
    return this.seats.get(account)?.state.is === 'held';
  }

  /** All that it `knows`. */
  accounts(): Set<number> {
    return new Set([...this.seats.keys(), ...this.expected.accounts()]);
  }

  /** The accounts whose leave is not known to be stored. */
  leavers(): Iterable<number> {
    return this.leaving?.keys() ?? [];
  }

  /** Keeps a seat for an account for a while, if one is free. */
  expect(account: number): void {
    if (this.knows(account) || !this.hasFreeSeat) return;
    this.expected.add(account);
    this.deps.changed?.(this, account);
  }

  /** Throws unless the world has a seat for each of these accounts that lacks one. */
  requireRoom(accounts: readonly number[]): void {
    if (!this.isOpen) throw seatsClosed(this.world?.paused);
    const needed = accounts.filter((account) => !this.knows(account) && !this.promised.has(account)).length;
    if (needed && needed > this.freeSeats)
      throw worldFull(accounts.length > 1 ? `The world has no room for ${accounts.length} more` : undefined);
  }

  /** Sets seats aside for a transfer. The result frees them. */
  promise(accounts: readonly number[]): () => void {
    this.requireRoom(accounts);
    for (const account of accounts) if (!this.knows(account)) this.promised.add(account);
    this.deps.changed?.(this);
    return () => {
      for (const account of accounts) this.stopExpecting(account, this.promised);
    };
  }

  stopExpecting(account: number, among = this.expected): void {
    if (!among.delete(account)) return;
    this.deps.changed?.(this, account);
    this.promote();
    this.endIfEmpty();
  }

  stopTimers(): void {
    this.cancelEnd?.();
    this.returning.stop();
    this.expected.stopTimers();
    this.promised.stopTimers();
    for (const seat of this.seats.values()) cancelTimerOf(seat);
  }

  /** Ends the world. Nobody gets a seat from this moment on. */
  async stop(ending: Ending): Promise<void> {
    this.state = 'closing';
    this.deps.changed?.(this);
    await (this.world ?? (await this.started)).stop(ending);
  }

  private follow(world: LocalWorldHandle): LocalWorldHandle {
    this.world = world;
    if (this.state === 'starting') this.state = 'running';
    world.on('resumed', (players) => this.reconcile(world, players));
    world.on('listed', () => {
      this.deps.changed?.(this);
      this.promote();
    });
    world.on('ended', (ending) => this.clear(ending));
    const seatOf = (player: number): Seat | undefined =>
      [...this.seats.values()].find((seat) => seat.player === player);
    world.on('kicked', (player, message) => {
      const seat = seatOf(player);
      if (seat) this.drop(seat, { code: 'kicked', message });
      else this.admission.kicked(player, message);
    });
    world.on('transferred', (player) => {
      const seat = seatOf(player);
      this.transferredAt = this.deps.clock.now();
      if (seat) this.drop(seat, TRANSFERRED);
    });
    return world;
  }

  reserve(person: Person, spectate: boolean): Seat {
    try {
      return this.newSeat(person, spectate);
    } finally {
      this.deps.changed?.(this, person.account);
    }
  }

  private newSeat(person: Person, spectate: boolean): Seat {
    if (!spectate && this.isOpen) this.expected.delete(person.account);
    if (!spectate && this.hasFreeSeat) {
      const seat: Seat = { seating: this, person, role: 'player', state: { is: 'reserved' } };
      this.seats.set(person.account, seat);
      return seat;
    }
    const mayWatch = spectate || this.facts.schema.seats.overflow === 'spectate';
    if (!mayWatch && !this.isFull) throw seatsClosed(this.world?.paused);
    if (!mayWatch || this.spectators.size >= MAX_SPECTATORS) throw worldFull();
    const seat: Seat = { seating: this, person, role: spectate ? 'watching' : 'waiting', state: { is: 'reserved' } };
    this.spectators.add(seat);
    return seat;
  }

  /** Reserves a seat for one of a group, whether or not one is free. Once `settled`, `arrived` must have been called. */
  reserveForGroup(person: Person, settled: Promise<unknown>): Seat {
    const seat: Seat = { seating: this, person, role: 'player', state: { is: 'taking', settled } };
    this.expected.delete(person.account);
    this.promised.delete(person.account);
    this.seats.set(person.account, seat);
    this.deps.changed?.(this, person.account);
    return seat;
  }

  /** The seat waits for its session, if the world has taken its player. */
  arrived(seat: Seat): void {
    if (seat.state.is !== 'taking') return;
    if (seat.player === undefined) return this.drop(seat);
    setState(seat, { is: 'held', cancelTimer: this.deps.clock.after(FOLLOW_MS, () => this.holdThroughRestart(seat)) });
    this.deps.changed?.(this, seat.person.account);
  }

  /** Takes a reserved seat. `leaveEarlier` runs only once the world has taken the session, or is sure to. */
  take(seat: Seat, session: SeatOccupant, request: unknown, leaveEarlier: () => unknown): Promise<void> {
    const taking = this.admit(seat, session, request, leaveEarlier).catch((error) => {
      const ending = this.world?.ending;
      this.drop(seat);
      if (!(error instanceof Refused) || error.refusal.cause === 'storage') throw error;
      throw joinFailed((error.refusal.cause === 'gone' && ending ? refusalAfter(ending) : error).refusal);
    });
    setState(seat, { is: 'taking', settled: taking.catch(() => {}) });
    return taking;
  }

  private async admit(seat: Seat, session: SeatOccupant, request: unknown, leaveEarlier: () => unknown): Promise<void> {
    const { person } = seat;
    const world = await this.started;
    if (seat.role === 'player' && this.keepsSeats) await this.admission.requireKeepable([person.account]);
    seat.profile ??= world.facts.admits ? await this.admission.profileOf(person, world, request) : {};
    if (seat.role === 'player') await this.admission.join(seat, world, leaveEarlier);
    if (world.ending) throw refusalAfter(world.ending);
    const leaving = leaveEarlier();
    this.attach(seat, session);
    this.promote();
    await Promise.allSettled([leaving]);
  }

  /** Gives a seat to a session. The newest connection wins it, and the one before is told. */
  attach(seat: Seat, session: SeatOccupant): void {
    // A connection that is replaced may have fallen silent, and its player be away.
    const mayBeAway = seat.state.is === 'held' || !!seat.session;
    if (seat.session && seat.session !== session) this.detach(seat, REPLACED);
    if (session.seat && session.seat !== seat) this.spectators.delete(session.seat);
    this.deps.changed?.(this, seat.person.account);
    if (mayBeAway && seat.player) this.returning.remove(seat.person.account, () => this.tellPresence(seat, true));
    setState(seat, { is: 'occupied' });
    seat.session = session;
    session.seat = seat;
    session.client.seated(seat);
  }

  private detach(seat: Seat, why: Failure): void {
    const { session } = seat;
    seat.session = undefined;
    if (session?.seat !== seat) return;
    tellUnseated(session, seat, why);
  }

  private tellPresence(seat: Seat, connected: boolean): void {
    this.world?.tell({ type: 'presence', player: seat.player as number, connected, isGone: !connected });
  }

  /** The world ignores a name or a party that it has already. */
  rename(seat: Seat, person: Person): void {
    const { player } = seat;
    seat.person = person;
    if (!player) return;
    this.world?.tell({ type: 'rename', player, name: person.name, guest: person.guest });
    this.world?.tell({ type: 'party', player, party: person.party });
  }

  /** Holds a player's seat with no session in it: for a while, unless it is kept. One that runs out in a pause starts anew after it. */
  hold(seat: Seat, ms: number, why = LEFT): void {
    this.detach(seat, why);
    this.returning.defer(seat.person.account, () => this.tellPresence(seat, false));
    const expire = (): void => {
      if (this.world?.paused) setState(seat, { is: 'held', isOverdue: true, cancelTimer() {} });
      else void this.vacate(seat, LEFT);
    };
    const isKept = this.keepsSeats;
    setState(seat, { is: 'held', isKept, cancelTimer: isKept ? () => {} : this.deps.clock.after(ms, expire) });
    this.deps.changed?.(this, seat.person.account);
  }

  /** For a player whom the server has lost. They get no less time than one who lost their own connection. */
  holdThroughRestart(seat: Seat): void {
    this.hold(seat, Math.max(HOLD_AFTER_RESTART_MS, this.facts.schema.seats.holdMs));
  }

  /** Resolves to whether the leave is stored. The seat is free at once, since a later join reaches the world later. */
  async vacate(seat: Seat, why: Failure, forGood = false): Promise<boolean> {
    if (this.keepsSeats && seat.player && !forGood) {
      if (this.seats.get(seat.person.account) === seat) this.hold(seat, 0, why);
      return true;
    }
    const stored = seat.player ? this.storeLeave(seat.person.account, seat.player) : true;
    this.drop(seat, why);
    return stored;
  }

  /** Resolves to whether the account's last leave is stored. */
  async finishLeaving(account: number): Promise<boolean> {
    const player = this.leaving?.get(account);
    return player === undefined || this.storeLeave(account, player);
  }

  involves(account: number): boolean {
    return this.seats.has(account) || !!this.leaving?.has(account);
  }

  private async storeLeave(account: number, player: number): Promise<boolean> {
    (this.leaving ??= new Map()).set(account, player);
    this.deps.changed?.(this, account);
    // A world that has ended has no seat left to free.
    const stored = await (this.world as LocalWorldHandle).ask('leave', { player }).catch(() => true);
    if (stored && this.leaving?.get(account) === player) {
      this.leaving.delete(account);
      if (!this.leaving.size) this.leaving = undefined;
      this.deps.changed?.(this, account);
    }
    return stored;
  }

  /** Frees a seat without a word to the world. */
  drop(seat: Seat, why = LEFT): void {
    setState(seat, { is: 'given-up' });
    this.detach(seat, why);
    this.spectators.delete(seat);
    if (this.seats.get(seat.person.account) === seat) {
      this.seats.delete(seat.person.account);
      this.returning.remove(seat.person.account);
    }
    this.deps.changed?.(this, seat.person.account);
    this.promote();
    this.endIfEmpty();
  }

  /** How long the world waits with nobody in it. One that a transfer has made has no invite that anyone needs. */
  private get emptyMs(): number {
    const { owner, key } = this.config;
    if (this.isPrivate && (owner !== undefined || key !== undefined)) return PRIVATE_EMPTY_MS;
    if (this.isPrivate && this.transferredAt === -Infinity) return EXPECT_MS;
    return this.transferredAt + FOLLOW_MS - this.deps.clock.now();
  }

  private endIfEmpty(hasWaited = false): void {
    if (this.config.kind === 'run' || this.state === 'closing' || this.state === 'arriving' || this.isRecovering)
      return;
    if (this.seats.size || this.spectators.size || this.expected.size || this.promised.size) return;
    if (this.isLasting && this.world) return;
    this.cancelEnd?.();
    const waitMs = this.world && !hasWaited ? this.emptyMs : 0;
    if (waitMs > 0) {
      this.cancelEnd = this.deps.clock.after(waitMs, () => this.endIfEmpty(true));
      return;
    }
    // A world that fails to start has told those who waited for it.
    this.stop({ cause: 'empty', reason: 'Everyone has left' }).catch(() => {});
  }

  private promote(): void {
    promoteSpectators(this, this.deps.clock);
  }

  /** Holds a seat for each player of a world that this seating has not seen run. */
  private adopt(world: LocalWorldHandle, players: Running['players']): void {
    const { clock } = this.deps;
    this.state = world.fence === undefined || world.isWoken || world.firstOptions ? 'running' : 'arriving';
    if (this.state === 'arriving') {
      this.cancelEnd?.();
      this.cancelEnd = clock.after(ARRIVAL_MS, () => {
        if (this.state === 'arriving') this.state = 'running';
        this.deps.changed?.(this);
        this.endIfEmpty();
      });
    }
    const awaited = players.filter(({ connected }) => connected && world.awaitsPlayers && !world.paused);
    this.returning.expect(awaited.map(({ account }) => account));
    for (const { player, connected: _, ...person } of players) {
      const seat: Seat = { seating: this, person, role: 'player', player, state: { is: 'reserved' } };
      const hold = (): void => this.holdThroughRestart(seat);
      this.seats.set(person.account, seat);
      if (this.state === 'arriving') setState(seat, { is: 'held', cancelTimer: clock.after(ARRIVAL_MS, hold) });
      else hold();
      this.deps.changed?.(this, person.account);
    }
  }

  /** Tells a world what has happened to its players while it was between hosts. */
  private bringUpToDate(players: Running['players']): void {
    for (const { player, account, name, guest, party } of players) {
      const seat = this.seats.get(account);
      if (seat?.player === player) {
        this.tellPresence(seat, seat.state.is !== 'held');
        const { state, person } = seat;
        // A reload may have made the game keep seats, or stop doing so.
        if (state.is === 'held' && (state.isOverdue || (state.isKept ?? this.keepsSeats) !== this.keepsSeats))
          this.holdThroughRestart(seat);
        if (person.name !== name || person.guest !== guest || person.party !== party) this.rename(seat, person);
      } else if (!seat || seat.player !== undefined) void this.storeLeave(account, player);
    }
  }

  /** Squares the seats with the players that a recovered world has. */
  private reconcile(world: LocalWorldHandle, players: Running['players']): void {
    if (this.state === 'recovering') this.adopt(world, players);
    else this.bringUpToDate(players);
    const known = new Map(players.map(({ account, player }) => [account, player]));
    this.deps.changed?.(this);
    for (const seat of [...this.seats.values()]) {
      if (seat.player === undefined || known.get(seat.person.account) === seat.player) continue;
      this.drop(seat, LOST);
    }
    this.promote();
    this.endIfEmpty();
  }

  private clear(ending: Ending): void {
    this.state = 'closing';
    this.stopTimers();
    for (const seat of [...this.seats.values(), ...this.spectators]) this.drop(seat, failureAfter(ending));
  }
}
