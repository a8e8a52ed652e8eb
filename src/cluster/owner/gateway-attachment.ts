import { LobbyError } from '../../lobby/errors.js';
import { enter } from '../../lobby/seats/enter.js';
import { LEFT, REPLACED, type Seating } from '../../lobby/seats/seating.js';
import type { Seat, Sitter } from '../../lobby/sessions/session.js';
import type { RemoteWorld } from '../../supervisor/handles/local-world-handle.js';
import type { ChatMessage } from '../../wire/messages/lobby.js';
import type { Peer } from '../bus/peer.js';
import type { Arrival, Notes } from '../messages.js';
import { type Tell, VisitWires } from './gateway-traffic.js';

export interface VisitHome {
  readonly seating: Seating;
  readonly world: RemoteWorld;
  isWatched(viewer: number): boolean;
  /** The bundles whose facts a gateway has been sent. */
  bundlesAt(peer: Peer): Set<string>;
  forget(visit: Visit): void;
}

/** Stands in a seat for a session of the gateway. */
interface Visitor extends Sitter {
  entering: number;
}

/** One gateway's sessions in one of this node's worlds. */
export class Visit {
  readonly wires: VisitWires;
  /** By the number of their stay. */
  private readonly visitors = new Map<number, Visitor>();
  private lastChat: ChatMessage | undefined;
  private isClosed = false;

  constructor(
    readonly number: number,
    readonly peer: Peer,
    private readonly home: VisitHome,
  ) {
    const { world, isWatched } = home;
    this.wires = new VisitWires({ world, peer, tell: this.tell, isWatched, linkClosed: () => this.endIfEmpty() });
  }

  /** A world that has moved on seems to end here, of which the gateway must hear nothing. */
  readonly tell: Tell = (type, ...rest) => {
    const { id, fence, isGivenUp } = this.home.world;
    if (!this.isClosed && !isGivenUp) this.peer.tell(type, ...([id, fence, ...rest] as unknown as Notes[typeof type]));
  };

  /** Tells the gateway of the world's epoch. It then asks anew for each view. */
  begin(): void {
    const { epoch, facts, options, levelMessage } = this.home.world;
    const { bundle } = facts;
    const known = this.home.bundlesAt(this.peer);
    this.wires.watched.clear();
    this.tell('running', this.number, {
      epoch,
      bundle,
      facts: known.has(bundle) ? undefined : facts,
      options,
      levelMessage,
    });
    known.add(bundle);
  }

  async enter({ stay, person, wishes, isSeatedElsewhere, isBack }: Arrival): Promise<void> {
    const { seating, world } = this.home;
    const visitor = this.visitors.get(stay) ?? this.visitorFor(stay);
    const leaveEarlier = (): unknown => {
      if (visitor.seat) return seating.vacate(visitor.seat, LEFT);
      return isSeatedElsewhere && this.peer.ask('leaveEarlier', world.id as number, world.fence as number, stay);
    };
    visitor.entering++;
    try {
      const sitting = !wishes.spectate && seating.seats.get(person.account)?.session;
      if (isBack && sitting && sitting !== visitor) throw new LobbyError(REPLACED.code, REPLACED.message);
      await enter(seating, visitor, person, wishes, leaveEarlier);
    } finally {
      visitor.entering--;
      if (this.isClosed) this.lose(visitor);
      else this.dropIfIdle(stay, visitor);
    }
  }

  private visitorFor(stay: number): Visitor {
    let player: number | undefined;
    const visitor: Visitor = {
      seat: undefined,
      entering: 0,
      wire: {
        seated: (seat) => {
          ({ player } = seat);
          if (player && !this.isClosed) this.wires.players.add(player);
          this.tell('seated', stay, seat.role, player);
        },
        unseated: (why) => {
          if (player && this.wires.players.delete(player)) this.wires.unwatch(player);
          this.tell('unseated', stay, why);
          this.dropIfIdle(stay, visitor);
        },
      },
      hear: (message) => {
        if (message !== this.lastChat) this.tell('chat', (this.lastChat = message));
      },
    };
    this.visitors.set(stay, visitor);
    return visitor;
  }

  seatOf(stay: number): Seat | undefined {
    return this.visitors.get(stay)?.seat;
  }

  private dropIfIdle(stay: number, { seat, entering }: Visitor): void {
    if (seat || entering) return;
    this.visitors.delete(stay);
    // A seat may be passing from one of the gateway's sessions to another.
    queueMicrotask(() => this.endIfEmpty());
  }

  private endIfEmpty(): void {
    if (!this.visitors.size && !this.wires.links.size) this.close();
  }

  /** A gateway that is lost is like a server that restarts: its players have that long to come back. */
  private lose({ seat }: Visitor): void {
    const { seating } = this.home;
    if (seat?.player) seating.holdThroughRestart(seat);
    else if (seat) void seating.vacate(seat, LEFT);
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.home.forget(this);
    this.wires.close();
    // Spectators go first, or one of them could be given a seat.
    const visitors = [...this.visitors.values()];
    for (const visitor of visitors) if (!visitor.seat?.player) this.lose(visitor);
    for (const visitor of visitors) this.lose(visitor);
  }
}
