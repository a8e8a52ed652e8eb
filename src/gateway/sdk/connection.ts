import type { Clock } from '../../base/clock.js';
import { messageOf, stackOf } from '../../base/errors.js';
import type { Log } from '../../base/log.js';
import { Duplex, type DuplexListener, LOST_BETWEEN, malformed } from '../../link/duplex.js';
import type { Message } from '../../link/inbox.js';
import type { Link } from '../../link/link.js';
import type { Lane, Socket, SocketListener } from '../../link/socket.js';
import { LobbyError } from '../../lobby/errors.js';
import type { ClientAddress, Limits } from '../../lobby/limits/limits.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import { headerOf } from '../../wire/messages/input.js';
import { Close, isDeliberate, type ServerMessage, type UdpGrant } from '../../wire/messages/lobby.js';
import { PIECE_BYTES, piecesOf } from '../../wire/messages/pieces.js';
import type { UdpLinks } from '../datagram/udp-links.js';
import type { WebRtcLinks } from '../datagram/webrtc-links.js';
import type { FrameSink } from '../fanout/subscriber.js';
import { ConnectionRates, PACKET_BYTES } from '../network/connection-rates.js';
import type { EarlyHolder, EarlyMessages } from './early-messages.js';
import { envelopeOf } from './envelope.js';
import { SeatInputs } from './seat-inputs.js';
import type { ConnectionSession, Place, SdkWire, SessionConnection } from './session-connection.js';
import { type Audible, watchSilence } from './silence-watch.js';
import type { PlayedWorld, WorldFeeds } from './world-feeds.js';

/** Frames are skipped long before this. It stops a client that joins again and again, and reads nothing. */
export const MAX_UNREAD_BYTES = 32 * 2 ** 20;

export interface Links {
  readonly udp?: UdpLinks;
  readonly webrtc?: WebRtcLinks;
  /** Whether the process is too short of CPU for more links, each of which costs more than a WebSocket. */
  isBusy?(): boolean;
}

export interface SocketDeps {
  readonly limits: Limits;
  readonly clock: Clock;
  readonly log: Log;
}

/** What all the SDK connections of a process share. */
export interface ConnectionParent extends SocketDeps {
  readonly links: Links;
  readonly connections: Set<SdkConnection>;
  readonly feeds: WorldFeeds;
  readonly early: EarlyMessages;
}

/** Who a connection is with. */
export interface Peer {
  /** For the log. */
  readonly name: string;
  readonly from: ClientAddress | undefined;
  /** The server's address as this client's socket reached it. */
  readonly reachedAt: string;
}

/** One connection of the SDK. It begins on a WebSocket, and may gain a datagram link. */
export class SdkConnection implements SessionConnection, DuplexListener, FrameSink, Audible, EarlyHolder {
  readonly lane: Lane | undefined;
  readonly duplex: Duplex;
  private readonly rates: ConnectionRates;
  private readonly inputs = new SeatInputs();
  private readonly session: ConnectionSession;
  private takesPieces = false;
  /** How much of what waits to leave may be replies and notices. */
  private unreadText = 0;
  private abandonOffer: (() => void) | undefined;
  private unsubscribe: (() => void) | undefined;
  private stopWatchingSilence: (() => void) | undefined;
  private packets = 0;
  /** What `duplex` had received at the last probe. */
  private receivedAtProbe = 0;
  private linkKind: 'udp' | 'webrtc' = 'udp';

  constructor(
    private readonly socket: Socket,
    private readonly peer: Peer,
    private readonly parent: ConnectionParent,
    sessionOf: (connection: SdkConnection) => ConnectionSession,
  ) {
    this.lane = socket.lane;
    this.duplex = new Duplex(socket, parent.clock, this);
    this.rates = new ConnectionRates(parent.limits, peer.from, ({ message }) => this.close(Close.refused, message));
    parent.connections.add(this);
    this.session = sessionOf(this);
  }

  private get isOpen(): boolean {
    return this.parent.connections.has(this);
  }

  /** Throws a `WireError` for a message that no SDK would send. */
  message(message: Message): void {
    if (typeof message === 'string') return this.command(message);
    const hit = this.rates.input(message.length);
    const notice = this.inputs.pass(headerOf(message), message, hit);
    if (notice) this.notify(notice);
  }

  private command(json: string): void {
    const { id, command } = envelopeOf(json);
    const hit = this.rates.command(json.length);
    if (hit) this.notify({ type: 'failure', id, failure: { code: hit.code, message: hit.message } });
    else if (command === 'ping') this.notify({ type: 'reply', id, result: null });
    else this.session.command(json);
  }

  failed(error: unknown): void {
    const what = `${this.peer.name}: The server failed to serve its connection: ${messageOf(error)}`;
    this.parent.log.error(what, stackOf(error));
  }

  closed(code: number): void {
    if (!this.parent.connections.delete(this)) return;
    this.abandonOffer?.();
    this.parent.early.forget(this);
    // Not within the call that closed the connection, which may be in the middle of a change to the seat.
    queueMicrotask(() => {
      this.exit();
      this.session.closed(!isDeliberate(code));
    });
  }

  enter(world: PlayedWorld, { seat, player, tickMs, silenceMs }: Place): void {
    const { feeds, clock } = this.parent;
    this.exit();
    if (!this.isOpen) return;
    this.inputs.enter(world, seat, player);
    this.unsubscribe = feeds.subscribe(world, tickMs, player ?? SPECTATORS, this);
    if (!player || !silenceMs) return;
    this.stopWatchingSilence = watchSilence(clock, silenceMs, this, (isHeard) => this.session.presence(seat, isHeard));
  }

  exit(): void {
    this.inputs.exit();
    this.unsubscribe?.();
    this.stopWatchingSilence?.();
    this.unsubscribe = this.stopWatchingSilence = undefined;
  }

  private notify(message: ServerMessage): void {
    this.send(JSON.stringify(message));
  }

  sendInPieces(): void {
    this.takesPieces = true;
  }

  /** Frames may take the lane while the duplex would only pass them to the socket. It must count them before it goes on. */
  private shutLane(): void {
    const { lane } = this;
    if (!lane) return;
    this.duplex.countSent(lane.messages);
    lane.messages = 0;
    lane.maxBytes = -1;
  }

  send(message: Message): void {
    const { duplex, lane } = this;
    // A link's frame needs no look at the socket, unless others wait before it.
    if (typeof message !== 'string' && message.length <= PIECE_BYTES && duplex.usesLink && !duplex.backlog())
      return duplex.send(Buffer.from(message));
    this.shutLane();
    const { unsentBytes } = duplex;
    const { limits } = this.parent;
    const unreadText = Math.min(this.unreadText, unsentBytes);
    const isText = typeof message === 'string';
    // A list of worlds may be longer than the limit, and the client must have time to read one.
    this.unreadText = isText ? unreadText + Math.min(message.length, limits.max.maxUnreadBytes / 2) : unreadText;
    if (unsentBytes > MAX_UNREAD_BYTES) this.close(Close.tooSlow, 'The client reads too slowly');
    else if (isText && unreadText > limits.max.maxUnreadBytes && this.isOpen)
      this.close(Close.tooSlow, limits.refuse('maxUnreadBytes', this.peer.from).message);
    else if (this.takesPieces && message.length > PIECE_BYTES)
      for (const piece of piecesOf(message)) duplex.send(piece);
    else duplex.send(isText || (this.socket.copies && !duplex.link) ? message : Buffer.from(message));
    if (lane && duplex.isPlain && this.socket.isClear?.()) lane.maxBytes = PIECE_BYTES;
  }

  backlog(): number {
    return this.duplex.backlog();
  }

  close(code: number, reason: string): void {
    this.duplex.close(code, reason);
    this.closed(code);
  }

  giveUp(): void {
    this.parent.limits.count('unreadFrames', this.peer.from);
    this.close(Close.tooSlow, 'The client fell too far behind');
  }

  malformed(reason: string): void {
    this.close(Close.refused, malformed(reason));
  }

  get earlyBytes(): number {
    return this.duplex.earlyBytes + (this.duplex.link?.inbox.earlyBytes ?? 0);
  }

  get bytesDelivered(): number {
    return this.duplex.bytesReceived;
  }

  noteEarly(): void {
    if (this.earlyBytes && this.isOpen) this.parent.early.note(this);
  }

  dropForGap(): void {
    this.close(Close.broken, LOST_BETWEEN);
  }

  get wire(): SdkWire {
    return this.duplex.usesLink ? this.linkKind : 'websocket';
  }

  roundTripMs(): number | undefined {
    const { link, usesLink } = this.duplex;
    return link && usesLink ? link.outbox.path.roundTripMs : this.socket.roundTripMs?.();
  }

  private readonly heard = (bytes: number): void => {
    this.packets++;
    this.rates.fewBytes(bytes + PACKET_BYTES);
    this.noteEarly();
  };

  get signsOfLife(): number {
    return this.packets + this.duplex.bytesReceived + (this.socket.bytesRead?.() ?? 0);
  }

  probe(always: boolean): void {
    const { link, usesLink, bytesReceived } = this.duplex;
    if (always || bytesReceived === this.receivedAtProbe) {
      link?.probe();
      if (!usesLink) this.socket.ping?.();
    }
    this.receivedAtProbe = bytesReceived;
  }

  private requireLinks<Kind>(links: Kind | undefined, what: string): Kind {
    if (!links || !this.isOpen) throw new LobbyError('no-link', `The server does not offer ${what}`);
    if (!this.parent.links.isBusy?.()) return links;
    this.parent.limits.count('busyLinks', this.peer.from);
    throw new LobbyError('busy', `The server is too busy for ${what} just now. Play goes on over the WebSocket`);
  }

  private adopt(link: Link, to: 'UDP' | 'WebRTC'): void {
    this.shutLane();
    this.duplex.adopt(link, () => {
      this.linkKind = to === 'UDP' ? 'udp' : 'webrtc';
      this.parent.log.info(`${this.peer.name} has moved to ${to}`);
      this.session.moved?.();
    });
  }

  grantUdp(): UdpGrant {
    const { link, grant } = this.requireLinks(this.parent.links.udp, 'a link over UDP').grant(this.heard);
    this.adopt(link, 'UDP');
    return grant;
  }

  answerWebRtc(offer: string): string {
    this.abandonOffer?.();
    const { answer, abandon } = this.requireLinks(this.parent.links.webrtc, 'WebRTC').answer(
      offer,
      this.peer.reachedAt,
      this.heard,
      (link) => this.adopt(link, 'WebRTC'),
    );
    this.abandonOffer = abandon;
    return answer;
  }
}

/** Passes on what comes by a connection's socket. */
export class SocketEnd implements SocketListener {
  constructor(private readonly connection: SdkConnection) {}

  receive(message: Message): void {
    this.connection.duplex.fromSocket(message);
    this.connection.noteEarly();
  }

  closed(code: number, reason: string): void {
    this.connection.duplex.socketClosed(code, reason);
  }
}
