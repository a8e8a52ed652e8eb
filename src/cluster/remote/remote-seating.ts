import { asleep, LobbyError } from '../../lobby/errors.js';
import { LEFT, LOST, REPLACED } from '../../lobby/seats/reasons.js';
import { type Seat, type SeatParent, type Session, tellUnseated } from '../../lobby/sessions/session.js';
import type { JoinParams } from '../../lobby/worlds/worlds.js';
import type { ChatMessage, Failure } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Person } from '../../world/engine/step.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import { withRetries } from '../bus/retry.js';
import { codeOf } from '../errors.js';
import type { AfterFence, Epoch, Questions, SeatClaim } from '../messages.js';
import { RemoteWorldHandle } from './remote-world-handle.js';
import type { Entry, WorldList } from './world-list.js';

/** A session's time in one world, from its asking for a seat until it has none. */
interface SeatRequest {
  readonly number: number;
  readonly session: Session;
  person: Person;
  request: unknown;
  seat?: Seat;
  entering: number;
}

export interface RemoteSeatingParent {
  readonly list: WorldList;
  readonly peers: Peers;
  /** A number that this node has not used before. */
  nextNumber(): number;
  forget(seating: RemoteSeating): void;
}

/**
 * This node's sessions in one world of the cluster. The world's owner decides who sits where. When the world has a new
 * owner, or the stream to it has broken, each session asks for its seat again, and its client stays connected.
 */
export class RemoteSeating implements SeatParent {
  /** Absent until the owner has first answered. */
  world: RemoteWorldHandle | undefined;
  private attachment: number;
  private readonly seatRequests = new Map<number, SeatRequest>();
  private readonly bySession = new Map<Session, SeatRequest>();
  /** How many seats are being asked for. One that comes for a session that has gone meanwhile must be given back. */
  private asking = 0;

  constructor(
    readonly entry: Entry,
    private readonly parent: RemoteSeatingParent,
  ) {
    this.attachment = parent.nextNumber();
  }

  get facts(): GameFacts {
    return (this.world as RemoteWorldHandle).facts;
  }

  get config(): SeatParent['config'] {
    return this.entry.summary.terms;
  }

  async enter(session: Session, person: Person, params: JoinParams): Promise<void> {
    const seatRequest = this.bySession.get(session) ?? this.seatRequestFor(session, person);
    Object.assign(seatRequest, { person, request: params.request });
    seatRequest.entering++;
    try {
      await this.awaitSeat(
        this.parent.list.ask(this.entry.id, 'enter', () => {
          // If it has woken again already, its owner's answers would go to another seating than this.
          if (this.entry.isAsleep) throw asleep();
          return [this.arrivalOf(seatRequest, params, false)];
        }),
      );
    } finally {
      seatRequest.entering--;
      this.dropIfIdle(seatRequest);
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

  private seatRequestFor(session: Session, person: Person): SeatRequest {
    const seatRequest = { number: this.parent.nextNumber(), session, person, request: undefined, entering: 0 };
    this.seatRequests.set(seatRequest.number, seatRequest);
    this.bySession.set(session, seatRequest);
    return seatRequest;
  }

  private arrivalOf({ number, session, person }: SeatRequest, params: JoinParams, isBack: boolean): SeatClaim {
    const isSeatedElsewhere = !!session.seat && session.seat.seating !== this;
    return {
      visit: this.attachment,
      stay: number,
      person,
      wishes: params,
      instance: session.instance,
      isAdmin: !!session.account?.admin,
      isSeatedElsewhere,
      isBack,
    };
  }

  /** The world has another owner, or none for now. */
  moved(): void {
    const { id, owner, fence } = this.entry;
    this.world?.suspend();
    const attachment = (this.attachment = this.parent.nextNumber());
    if (!this.seatRequests.size && !this.asking) this.parent.forget(this);
    if (!owner) return;
    for (const seatRequest of this.seatRequests.values()) {
      const { seat, request } = seatRequest;
      if (!seat) continue;
      const params = { spectate: seat.role === 'watching', resume: seat.player !== undefined, request };
      const isWanted = (): boolean => this.attachment === attachment && seatRequest.seat === seat;
      const ask = async (): Promise<unknown> =>
        isWanted() && owner.ask('enter', id, fence, this.arrivalOf(seatRequest, params, true));
      this.awaitSeat(withRetries(this.parent.peers, ask)).catch((error) => {
        if (isWanted()) this.unseated(seatRequest.number, codeOf(error) === REPLACED.code ? REPLACED : LOST);
      });
    }
  }

  running(owner: Peer, attachment: number, epoch: Epoch, facts: GameFacts): void {
    if (attachment === this.attachment)
      (this.world ??= new RemoteWorldHandle(this.entry.id, facts, this.parent.peers.clock)).resume(
        owner,
        this.entry.fence,
        epoch,
        facts,
      );
  }

  async leaveEarlier(number: number): Promise<void> {
    const seat = this.seatRequests.get(number)?.session.seat;
    if (seat && seat.seating !== this) await seat.seating.vacate(seat, LEFT);
  }

  seated(number: number, role: Seat['role'], player: number | undefined): void {
    const seatRequest = this.seatRequests.get(number);
    if (!seatRequest) return void this.leave(number, 0, undefined);
    if (seatRequest.seat?.role === role && seatRequest.seat.player === player) return;
    void this.leaveEarlier(number);
    const { session, person } = seatRequest;
    session.seat = seatRequest.seat = { seating: this, person, role, player, session, state: { is: 'occupied' } };
    session.client.seated(seatRequest.seat);
  }

  /** With `isLate`, the world has ended without its owner's saying so. */
  unseated(number: number, why: Failure, isLate = false): void {
    const seatRequest = this.seatRequests.get(number);
    if (!seatRequest) return;
    const { session, seat } = seatRequest;
    seatRequest.seat = undefined;
    if (seat && session.seat === seat) tellUnseated(session, seat, why, isLate);
    this.dropIfIdle(seatRequest);
  }

  private dropIfIdle(seatRequest: SeatRequest): void {
    if (!seatRequest.seat && !seatRequest.entering) this.drop(seatRequest);
    this.forgetIfEmpty();
  }

  private drop(seatRequest: SeatRequest): void {
    if (this.seatRequests.delete(seatRequest.number)) this.bySession.delete(seatRequest.session);
  }

  /** A channel outlasts its seat, to bring the game's farewell. */
  forgetIfEmpty(): void {
    if (!this.seatRequests.size && !this.asking && !this.world?.hasChannels) this.parent.forget(this);
  }

  private seatRequestOf(seat: Seat): SeatRequest | undefined {
    const seatRequest = this.bySession.get(seat.session as Session);
    return seatRequest?.seat === seat ? seatRequest : undefined;
  }

  /** Ends a stay here at once. Whatever the owner still says of it is not heard. */
  private end(seatRequest: SeatRequest, why: Failure, isLate = false): void {
    this.unseated(seatRequest.number, why, isLate);
    this.drop(seatRequest);
  }

  async vacate(seat: Seat, why: Failure, forGood = false): Promise<boolean> {
    const seatRequest = this.seatRequestOf(seat);
    if (!seatRequest) return true;
    const stored = this.leave(seatRequest.number, seat.person.account, seat.player, forGood);
    this.end(seatRequest, why);
    return stored;
  }

  private leave(...leaver: AfterFence<Questions['leave'][0]>): Promise<boolean> {
    return this.parent.list
      .ask(this.entry.id, 'leave', () => leaver)
      .catch((error) => codeOf(error) === 'unknown-world');
  }

  /** If this is lost, the seat is held all the same: a new owner or a broken stream holds every seat. */
  hold(seat: Seat, ms: number): void {
    const { id, owner, fence } = this.entry;
    const seatRequest = this.seatRequestOf(seat);
    if (!seatRequest) return;
    owner?.tell('hold', id, fence, seatRequest.number, ms);
    this.end(seatRequest, LEFT);
  }

  /** The owner hears of the name as every node does. */
  rename(seat: Seat, person: Person): void {
    seat.person = person;
    const seatRequest = this.seatRequestOf(seat);
    if (seatRequest) seatRequest.person = person;
  }

  say(message: ChatMessage): Promise<void> {
    if (!this.entry.owner) throw new LobbyError('unavailable', 'The world is restarting');
    return this.parent.list.ask(this.entry.id, 'say', () => [message], true);
  }

  chat(message: ChatMessage): void {
    for (const { seat, session } of this.seatRequests.values()) if (seat) session.hear(message);
  }

  dropped(player: number, input: Uint8Array, reason: string): void {
    for (const { seat, session } of this.seatRequests.values())
      if (seat?.player === player) session.client.dropped?.(input, reason);
  }

  ended(why: Failure): void {
    for (const seatRequest of this.seatRequests.values()) this.end(seatRequest, why, true);
    this.parent.forget(this);
  }
}
