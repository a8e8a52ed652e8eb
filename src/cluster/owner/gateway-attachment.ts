import { LobbyError } from '../../lobby/errors.js';
import { enter } from '../../lobby/seats/enter.js';
import { LEFT, REPLACED } from '../../lobby/seats/reasons.js';
import type { Seating } from '../../lobby/seats/seating.js';
import { type Instance, type Seat, type SeatOccupant, supersedes } from '../../lobby/sessions/session.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { ChatMessage } from '../../wire/messages/lobby.js';
import type { Peer } from '../bus/peer.js';
import type { Notes, SeatClaim } from '../messages.js';
import { GatewayTraffic, type Tell, type Views } from './gateway-traffic.js';

export interface AttachmentParent extends Views {
  readonly seating: Seating;
  readonly world: LocalWorldHandle;
  /** The bundles whose facts a gateway has been sent. */
  bundlesAt(peer: Peer): Set<string>;
  forget(attachment: GatewayAttachment): void;
}

/** Stands in a seat for a session of the gateway. */
interface RemoteSession extends SeatOccupant {
  entering: number;
}

/** One gateway's sessions in one of this node's worlds. */
export class GatewayAttachment {
  readonly traffic: GatewayTraffic;
  /** By the number of their stay. */
  private readonly remoteSessions = new Map<number, RemoteSession>();
  private lastChat: ChatMessage | undefined;
  private isClosed = false;

  constructor(
    readonly number: number,
    readonly peer: Peer,
    private readonly parent: AttachmentParent,
  ) {
    this.traffic = new GatewayTraffic({
      world: parent.world,
      peer,
      tell: this.tell,
      views: parent,
      channelClosed: () => this.endIfEmpty(),
    });
  }

  /** A world that has moved on seems to end here, of which the gateway must hear nothing. */
  readonly tell: Tell = (type, ...rest) => {
    const { id, fence, isGivenUp } = this.parent.world;
    if (!this.isClosed && !isGivenUp) this.peer.tell(type, ...([id, fence, ...rest] as unknown as Notes[typeof type]));
  };

  /** Tells the gateway of the world's epoch. It then asks anew for each view. */
  begin(): void {
    const { epoch, facts, options, levelMessage, paused, awaitsPlayers } = this.parent.world;
    const { bundle } = facts;
    const known = this.parent.bundlesAt(this.peer);
    this.traffic.watched.clear();
    this.tell('running', this.number, {
      epoch,
      bundle,
      facts: known.has(bundle) ? undefined : facts,
      options,
      levelMessage,
      paused,
      awaitsPlayers,
    });
    known.add(bundle);
  }

  async enter(claim: SeatClaim): Promise<void> {
    const { stay: seatRequest, person, wishes: params, instance, isSeatedElsewhere, isBack } = claim;
    const { seating, world } = this.parent;
    const remoteSession = this.remoteSessions.get(seatRequest) ?? this.sessionFor(seatRequest, instance);
    const leaveEarlier = (): unknown => {
      if (remoteSession.seat) return seating.vacate(remoteSession.seat, LEFT);
      return isSeatedElsewhere && this.peer.ask('leaveEarlier', world.id as number, world.fence as number, seatRequest);
    };
    remoteSession.entering++;
    try {
      const sitting = !params.spectate && seating.seats.get(person.account)?.session;
      if (isBack && sitting && sitting !== remoteSession && !supersedes(remoteSession, sitting))
        throw new LobbyError(REPLACED.code, REPLACED.message);
      await enter(seating, remoteSession, person, params, leaveEarlier);
    } finally {
      remoteSession.entering--;
      if (this.isClosed) this.lose(remoteSession);
      else this.dropIfIdle(seatRequest, remoteSession);
    }
  }

  private sessionFor(seatRequest: number, instance: Instance | undefined): RemoteSession {
    let player: number | undefined;
    const remoteSession: RemoteSession = {
      seat: undefined,
      instance,
      entering: 0,
      client: {
        seated: (seat) => {
          ({ player } = seat);
          if (player && !this.isClosed) this.traffic.players.add(player);
          this.tell('seated', seatRequest, seat.role, player);
        },
        unseated: (why) => {
          if (player && this.traffic.players.delete(player)) this.traffic.unwatch(player);
          this.tell('unseated', seatRequest, why);
          this.dropIfIdle(seatRequest, remoteSession);
        },
      },
      hear: (message) => {
        if (message !== this.lastChat) this.tell('chat', (this.lastChat = message));
      },
    };
    this.remoteSessions.set(seatRequest, remoteSession);
    return remoteSession;
  }

  seatOf(seatRequest: number): Seat | undefined {
    return this.remoteSessions.get(seatRequest)?.seat;
  }

  private dropIfIdle(seatRequest: number, { seat, entering }: RemoteSession): void {
    if (seat || entering) return;
    this.remoteSessions.delete(seatRequest);
    // A seat may be passing from one of the gateway's sessions to another.
    queueMicrotask(() => this.endIfEmpty());
  }

  private endIfEmpty(): void {
    if (!this.remoteSessions.size && !this.traffic.channels.size) this.close();
  }

  /** A gateway that is lost is like a server that restarts: its players have that long to come back. */
  private lose({ seat }: RemoteSession): void {
    const { seating } = this.parent;
    if (seat?.player) seating.holdThroughRestart(seat);
    else if (seat) void seating.vacate(seat, LEFT);
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.parent.forget(this);
    this.traffic.close();
    // Spectators go first, or one of them could be given a seat.
    const remoteSessions = [...this.remoteSessions.values()];
    for (const remoteSession of remoteSessions) if (!remoteSession.seat?.player) this.lose(remoteSession);
    for (const remoteSession of remoteSessions) this.lose(remoteSession);
  }
}
