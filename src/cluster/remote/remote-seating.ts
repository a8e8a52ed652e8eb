import { LobbyError } from '../../lobby/errors.js';
import { LEFT, REPLACED } from '../../lobby/seats/seating.js';
import type { Seat, SeatHome, Session } from '../../lobby/sessions/session.js';
import type { JoinWishes } from '../../lobby/worlds/worlds.js';
import type { ChatMessage, Failure } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Person } from '../../world/engine/step.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import { insist } from '../bus/retry.js';
import { codeOf } from '../errors.js';
import type { Arrival, Epoch } from '../messages.js';
import { FarWorld } from './remote-world-handle.js';
import type { Entry, WorldList } from './world-list.js';

const LOST: Failure = { code: 'lost', message: 'The world was restarted without your seat' };

/** A session's time in one world, from its asking for a seat until it has none. */
interface Stay {
  readonly number: number;
  readonly session: Session;
  person: Person;
  request: unknown;
  seat?: Seat;
  entering: number;
}

export interface FarSeatingHome {
  readonly list: WorldList;
  readonly peers: Peers;
  /** A number that this node has not used before. */
  nextNumber(): number;
  forget(seating: FarSeating): void;
}

/**
 * This node's sessions in one world of the cluster. The world's owner decides who sits where. When the world has a new
 * owner, or the link to it has broken, each session asks for its seat again, and its client stays connected.
 */
export class FarSeating implements SeatHome {
  /** Absent until the owner has first answered. */
  world: FarWorld | undefined;
  private visit: number;
  private readonly stays = new Map<number, Stay>();
  private readonly bySession = new Map<Session, Stay>();
  /** How many seats are being asked for. One that comes for a session that has gone meanwhile must be given back. */
  private asking = 0;

  constructor(
    readonly entry: Entry,
    private readonly home: FarSeatingHome,
  ) {
    this.visit = home.nextNumber();
  }

  get facts(): GameFacts {
    return (this.world as FarWorld).facts;
  }

  get terms(): SeatHome['terms'] {
    return this.entry.summary.terms;
  }

  async enter(session: Session, person: Person, wishes: JoinWishes): Promise<void> {
    const stay = this.bySession.get(session) ?? this.stayFor(session, person);
    Object.assign(stay, { person, request: wishes.request });
    stay.entering++;
    try {
      await this.awaitSeat(this.home.list.ask(this.entry.id, 'enter', () => [this.arrivalOf(stay, wishes, false)]));
    } finally {
      stay.entering--;
      this.dropIfIdle(stay);
    }
  }

  private async awaitSeat(answer: Promise<unknown>): Promise<void> {
    this.asking++;
    try {
      await answer;
    } finally {
      this.asking--;
      this.forgetIfEmpty();
    }
  }

  private stayFor(session: Session, person: Person): Stay {
    const stay = { number: this.home.nextNumber(), session, person, request: undefined, entering: 0 };
    this.stays.set(stay.number, stay);
    this.bySession.set(session, stay);
    return stay;
  }

  private arrivalOf({ number, session, person }: Stay, wishes: JoinWishes, isBack: boolean): Arrival {
    const isSeatedElsewhere = !!session.seat && session.seat.seating !== this;
    return {
      visit: this.visit,
      stay: number,
      person,
      wishes,
      isAdmin: !!session.account?.admin,
      isSeatedElsewhere,
      isBack,
    };
  }

  /** The world has another owner, or none for now. */
  moved(): void {
    const { id, owner, fence } = this.entry;
    this.world?.suspend();
    const visit = (this.visit = this.home.nextNumber());
    if (!this.stays.size && !this.asking) this.home.forget(this);
    if (!owner) return;
    for (const stay of this.stays.values()) {
      const { seat, request } = stay;
      if (!seat) continue;
      const wishes = { spectate: seat.role === 'watching', resume: seat.player !== undefined, request };
      const isWanted = (): boolean => this.visit === visit && stay.seat === seat;
      const ask = async (): Promise<unknown> =>
        isWanted() && owner.ask('enter', id, fence, this.arrivalOf(stay, wishes, true));
      this.awaitSeat(insist(this.home.peers, ask)).catch((error) => {
        if (isWanted()) this.unseated(stay.number, codeOf(error) === REPLACED.code ? REPLACED : LOST);
      });
    }
  }

  running(owner: Peer, visit: number, epoch: Epoch, facts: GameFacts): void {
    if (visit === this.visit)
      (this.world ??= new FarWorld(this.entry.id, facts)).resume(owner, this.entry.fence, epoch, facts);
  }

  async leaveEarlier(number: number): Promise<void> {
    const seat = this.stays.get(number)?.session.seat;
    if (seat && seat.seating !== this) await seat.seating.vacate(seat, LEFT);
  }

  seated(number: number, role: Seat['role'], player: number | undefined): void {
    const stay = this.stays.get(number);
    if (!stay) return void this.leave(number, 0, undefined);
    if (stay.seat?.role === role && stay.seat.player === player) return;
    void this.leaveEarlier(number);
    const { session, person } = stay;
    session.seat = stay.seat = { seating: this, person, role, player, session };
    session.wire.seated(stay.seat);
  }

  unseated(number: number, why: Failure): void {
    const stay = this.stays.get(number);
    if (!stay) return;
    const { session, seat } = stay;
    stay.seat = undefined;
    if (seat && session.seat === seat) {
      session.seat = undefined;
      session.wire.unseated(why);
    }
    this.dropIfIdle(stay);
  }

  private dropIfIdle(stay: Stay): void {
    if (!stay.seat && !stay.entering) this.drop(stay);
    this.forgetIfEmpty();
  }

  private drop(stay: Stay): void {
    if (this.stays.delete(stay.number)) this.bySession.delete(stay.session);
  }

  /** A link outlasts its seat, to bring the game's farewell. */
  forgetIfEmpty(): void {
    if (!this.stays.size && !this.asking && !this.world?.hasLinks) this.home.forget(this);
  }

  private stayOf(seat: Seat): Stay | undefined {
    const stay = this.bySession.get(seat.session as Session);
    return stay?.seat === seat ? stay : undefined;
  }

  /** Ends a stay here at once. Whatever the owner still says of it is not heard. */
  private end(stay: Stay, why: Failure): void {
    this.unseated(stay.number, why);
    this.drop(stay);
  }

  async vacate(seat: Seat, why: Failure): Promise<boolean> {
    const stay = this.stayOf(seat);
    if (!stay) return true;
    const stored = this.leave(stay.number, seat.person.account, seat.player);
    this.end(stay, why);
    return stored;
  }

  private leave(...leaver: [stay: number, account: number, player: number | undefined]): Promise<boolean> {
    return this.home.list.ask(this.entry.id, 'leave', () => leaver).catch((error) => codeOf(error) === 'unknown-world');
  }

  /** If this is lost, the seat is held all the same: a new owner or a broken link holds every seat. */
  hold(seat: Seat, ms: number): void {
    const { id, owner, fence } = this.entry;
    const stay = this.stayOf(seat);
    if (!stay) return;
    owner?.tell('hold', id, fence, stay.number, ms);
    this.end(stay, LEFT);
  }

  /** The owner hears of the name as every node does. */
  rename(seat: Seat, person: Person): void {
    seat.person = person;
    const stay = this.stayOf(seat);
    if (stay) stay.person = person;
  }

  say(message: ChatMessage): Promise<void> {
    if (!this.entry.owner) throw new LobbyError('unavailable', 'The world is restarting');
    return this.home.list.ask(this.entry.id, 'say', () => [message], true);
  }

  chat(message: ChatMessage): void {
    for (const { seat, session } of this.stays.values()) if (seat) session.hear(message);
  }

  dropped(player: number, input: Uint8Array, reason: string): void {
    for (const { seat, session } of this.stays.values())
      if (seat?.player === player) session.wire.dropped?.(input, reason);
  }

  ended(why: Failure): void {
    for (const stay of this.stays.values()) this.end(stay, why);
    this.home.forget(this);
  }
}
