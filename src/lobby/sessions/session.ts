import { randomBytes } from 'node:crypto';
import { SerialQueue } from '../../base/serial-queue.js';
import type { Payload } from '../../game/schema/values.js';
import type { WorldHandle } from '../../supervisor/handles/world-handle.js';
import type { WireReport } from '../../wire/messages/admin.js';
import type { ChatMessage, Failure, Match, PartyInfo, QueueProgress } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import { type Person, personOf } from '../../world/engine/step.js';
import type { Account } from '../accounts/accounts.js';
import { accountOf, type Caller } from '../accounts/caller.js';
import type { SiteUser } from '../accounts/site-user.js';
import type { LobbyError } from '../errors.js';
import { waitingLimit } from '../errors.js';
import type { ClientAddress } from '../limits/limits.js';
import { TRANSFERRED } from '../seats/reasons.js';

export const MAX_WAITING_COMMANDS = 64;
const WAITING_COMMANDS = waitingLimit('commands of one session', MAX_WAITING_COMMANDS);

/** The seating of one world, as far as a seat needs it. */
export interface SeatParent {
  readonly world: WorldHandle | undefined;
  readonly facts: GameFacts;
  readonly config: { readonly invite: string; readonly key?: string };
  /** Passes chat to its players and spectators, unless too many are talking. */
  say(message: ChatMessage): void | Promise<void>;
  hold(seat: Seat, ms: number): void;
  rename(seat: Seat, person: Person): void;
  /** Takes the session out. A kept seat stays the account's, unless this is `forGood`. */
  vacate(seat: Seat, why: Failure, forGood?: boolean): Promise<boolean>;
}

export type SeatState =
  /** It counts towards the world's size, and nobody has begun to take it. */
  | { readonly is: 'reserved' }
  /** The world is being asked for it, or for a waiting spectator's new seat. `settled` says when that is over. */
  | { readonly is: 'taking'; readonly settled: Promise<unknown> }
  | { readonly is: 'occupied' }
  /** It waits for a player who has no session: until a timer fires, unless it is kept. It is overdue if that fired in a pause. */
  | { readonly is: 'held'; readonly isOverdue?: boolean; readonly isKept?: boolean; cancelTimer(): void }
  /** The world has turned down this waiting spectator, who is passed over until a timer fires. */
  | { readonly is: 'passed-over'; cancelTimer(): void }
  | { readonly is: 'given-up' };

/** A place in a world, for a player or a spectator. A player's seat belongs to an account, not to a connection. */
export interface Seat {
  readonly seating: SeatParent;
  person: Person;
  /** `waiting` is a spectator who gets the next free seat. */
  readonly role: 'player' | 'waiting' | 'watching';
  /** Absent for a spectator, and until the world has taken the player. */
  player?: number;
  profile?: Payload;
  /** Absent while the seat is being taken, and while it is held. */
  session?: SeatOccupant;
  state: SeatState;
}

/** The world of a seat that a session has. */
export function worldOf(seat: Seat): WorldHandle {
  return seat.seating.world as WorldHandle;
}

/** How the lobby reaches a client, whatever its wire. */
export interface SessionClient {
  readonly from?: ClientAddress;
  /** Says why this wire cannot play a game, if it cannot. */
  objection?(facts: Pick<GameFacts, 'text'>): string | undefined;
  /** The session has entered a world, or a spectator has been given a seat in the same one. */
  seated(seat: Seat): void;
  unseated(why: Failure): void;
  /** The seat has gone, perhaps by a transfer: `seated` or `unseated` follows. A client without this follows no transfer. */
  leaving?(why: Failure): void;
  myWorldsChanged?(): void;
  partyChanged?(party: PartyInfo | undefined): void;
  partyChat?(message: ChatMessage): void;
  /** The node that has the world could not pass on this one-off input. */
  dropped?(input: Uint8Array, reason: string): void;
  chat?(message: ChatMessage): void;
  /** Without an account, the session has been signed out. */
  accountChanged?(account: Account | undefined): void;
  /** Tells the client why it must go, and closes the connection for good. */
  expel?(why: Failure): void;
  readonly wire?: WireReport['wire'];
  /** It may cost a ping. */
  report?(): WireReport;
}

/** Which client a connection is of. One client makes several, one after another. */
export interface Instance {
  readonly id: string;
  /** How many came before this one. */
  readonly reconnects: number;
}

/** Whether the first is a later connection of the same client. An earlier one's commands can still be under way. */
export function supersedes({ instance: one }: SeatOccupant, { instance: other }: SeatOccupant): boolean {
  return !!one && one.id === other?.id && one.reconnects > other.reconnects;
}

/** Who can be in a seat: a session, or what stands in for one that is on another node. */
export interface SeatOccupant {
  seat: Seat | undefined;
  readonly instance?: Instance;
  readonly client: Pick<SessionClient, 'seated' | 'unseated' | 'leaving'>;
  /** Looks for the seat that a transfer has given it in place of this one. If there is none, its client is `unseated`. */
  followTransfer?(seat: Seat, why: Failure): void;
  hear(message: ChatMessage): void;
}

/** A crash can hide a transfer, so that a seat seems only to be lost. With `isLate`, the world ended out of hearing. */
export function tellUnseated(occupant: SeatOccupant, seat: Seat, why: Failure, isLate = false): void {
  const mayHaveMoved = seat.player !== undefined && (isLate || why.code === TRANSFERRED.code || why.code === 'lost');
  occupant.seat = undefined;
  if (mayHaveMoved && occupant.followTransfer && occupant.client.leaving) occupant.followTransfer(seat, why);
  else occupant.client.unseated(why);
}

/** A place in the queue. */
export interface Ticket {
  /** Fails if the ticket is cancelled, or the world cannot start. */
  readonly matched: Promise<Match>;
  progress(): QueueProgress;
  /** The rest of the party that waits with it. */
  readonly companions?: readonly number[];
  /** Does nothing once a match is found. */
  cancel(why?: LobbyError): void;
}

/** A connected client. It has one seat at a time. */
export class Session implements Caller, SeatOccupant {
  /** No other session has it, on any node or after a restart. */
  readonly id = randomBytes(8).toString('hex');
  account: Account | undefined;
  token: string | undefined;
  user: SiteUser | undefined;
  instance: Instance | undefined;
  seat: Seat | undefined;
  ticket: Ticket | undefined;
  /** The accounts whose chat it is not sent. Most sessions have none. */
  muted: Set<number> | undefined;
  isDisconnected = false;
  /** The id of the account's party. */
  party: number | undefined;
  /** Set once the client has asked after its party. One that `follows` takes the seats that the leader gets it. */
  partyRole: 'follows' | 'watches' | undefined;
  /** Whether the seat that it is taking is one that a transfer has given it. */
  isTransferring = false;
  /** A session's commands run in the order given, and its end comes after them. */
  readonly serial = new SerialQueue(WAITING_COMMANDS);

  constructor(
    /** For the log, as in `[TCP] Client 1`. */
    readonly name: string,
    readonly client: SessionClient,
    private readonly follow?: (session: Session, from: Seat, why: Failure) => void,
  ) {}

  followTransfer(seat: Seat, why: Failure): void {
    this.follow?.(this, seat, why);
  }

  hear(message: ChatMessage): void {
    if (!this.muted?.has(message.from.id)) this.client.chat?.(message);
  }

  get from(): ClientAddress | undefined {
    return this.client.from;
  }

  waitWith(ticket: Ticket): void {
    const done = (): void => {
      if (this.ticket === ticket) this.ticket = undefined;
    };
    this.ticket = ticket;
    ticket.matched.then(done, done);
  }
}

/** Who a session is to the rules. */
export function personIn(session: Session): Person {
  const { id: account, name, guest } = accountOf(session);
  return personOf({ account, name, guest, party: session.party });
}
