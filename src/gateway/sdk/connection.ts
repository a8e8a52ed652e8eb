import { messageOf, stackOf } from '../../base/errors.js';
import { Duplex, type DuplexListener } from '../../link/duplex.js';
import type { Message } from '../../link/inbox.js';
import type { Socket } from '../../link/socket.js';
import { LobbyError } from '../../lobby/errors.js';
import type { ClientAddress } from '../../lobby/limits/limits.js';
import type { WireReport } from '../../wire/messages/admin.js';
import { Close, isDeliberate, type UdpGrant } from '../../wire/messages/lobby.js';
import { PIECE_BYTES, piecesOf } from '../../wire/messages/pieces.js';
import type { UdpLinks } from '../datagram/udp-links.js';
import type { WebRtcLinks } from '../datagram/webrtc-links.js';
import type { GatewayDeps } from '../deps.js';
import type { IdentifyUser } from '../http/site-sign-in.js';
import { ConnectionRates, PACKET_BYTES } from '../network/connection-rates.js';
import { SdkSession, type SessionConnection } from './session.js';
import type { WorldFeeds } from './world-feeds.js';

/** Frames are skipped long before this. It stops a client that joins again and again, and reads nothing. */
export const MAX_UNREAD_BYTES = 32 * 2 ** 20;

/** What all of a gateway's SDK connections share. */
export interface ConnectionParent {
  readonly links: { readonly udp?: UdpLinks; readonly webrtc?: WebRtcLinks };
  readonly connections: Set<SdkConnection>;
  readonly feeds: WorldFeeds;
  readonly deps: GatewayDeps;
}

/** One connection of the SDK. It begins on a WebSocket, and may gain a datagram link. */
export class SdkConnection implements SessionConnection, DuplexListener {
  readonly duplex: Duplex;
  readonly rates: ConnectionRates;
  takesPieces = false;
  private readonly session: SdkSession;
  /** How much of what waits to leave may be replies and notices. */
  private unreadText = 0;
  private abandonOffer: (() => void) | undefined;
  private packets = 0;
  /** What `duplex` had received at the last probe. */
  private receivedAtProbe = 0;
  private linkKind: 'udp' | 'webrtc' = 'udp';

  constructor(
    private readonly name: string,
    private readonly socket: Socket,
    /** The server's address as this client's socket reached it. */
    private readonly reachedAt: string,
    private readonly parent: ConnectionParent,
    identifyUser?: IdentifyUser,
    private readonly from?: ClientAddress,
  ) {
    this.duplex = new Duplex(socket, parent.deps.clock, this);
    this.rates = new ConnectionRates(parent.deps.limits, from, ({ message }) => this.close(Close.refused, message));
    this.session = new SdkSession(name, this, parent.feeds, parent.deps, identifyUser, from);
    parent.connections.add(this);
  }

  message(message: Message): void {
    this.session.receive(message);
  }

  failed(error: unknown): void {
    this.parent.deps.log.error(
      `${this.name}: The server failed to serve its connection: ${messageOf(error)}`,
      stackOf(error),
    );
  }

  closed(code: number): void {
    if (!this.parent.connections.delete(this)) return;
    this.abandonOffer?.();
    // Not within the call that closed the connection, which may be in the middle of a change to the seat.
    queueMicrotask(() => this.session.closed(!isDeliberate(code)));
  }

  send(message: Message): void {
    const { duplex } = this;
    const { unsentBytes } = duplex;
    const { limits } = this.parent.deps;
    const unreadText = Math.min(this.unreadText, unsentBytes);
    const isText = typeof message === 'string';
    this.unreadText = isText ? unreadText + message.length : unreadText;
    if (unsentBytes > MAX_UNREAD_BYTES) this.close(Close.tooSlow, 'The client reads too slowly');
    else if (isText && unreadText > limits.max.maxUnreadBytes && this.parent.connections.has(this))
      this.close(Close.tooSlow, limits.refuse('maxUnreadBytes', this.from).message);
    else if (this.takesPieces && message.length > PIECE_BYTES)
      for (const piece of piecesOf(message)) duplex.send(piece);
    else duplex.send(isText || (this.socket.copies && !duplex.link) ? message : Buffer.from(message));
  }

  backlog(): number {
    return this.duplex.backlog();
  }

  close(code: number, reason: string): void {
    this.duplex.close(code, reason);
    this.closed(code);
  }

  private requireLinks<Links>(links: Links | undefined, what: string): Links {
    if (links && this.parent.connections.has(this)) return links;
    throw new LobbyError('no-link', `The server does not offer ${what}`);
  }

  private logMove(to: 'UDP' | 'WebRTC'): () => void {
    return () => {
      this.linkKind = to === 'UDP' ? 'udp' : 'webrtc';
      this.parent.deps.log.info(`${this.name} has moved to ${to}`);
    };
  }

  report(): WireReport {
    const { link, usesLink } = this.duplex;
    if (link && usesLink) return { wire: this.linkKind, roundTripMs: link.outbox.path.roundTripMs };
    return { wire: 'websocket', roundTripMs: this.socket.roundTripMs?.() };
  }

  private readonly heard = (bytes: number): void => {
    this.packets++;
    this.rates.bytes(bytes + PACKET_BYTES);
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

  grantUdp(): UdpGrant {
    const { link, grant } = this.requireLinks(this.parent.links.udp, 'a link over UDP').grant(this.heard);
    this.duplex.adopt(link, this.logMove('UDP'));
    return grant;
  }

  answerWebRtc(offer: string): string {
    this.abandonOffer?.();
    const { answer, abandon } = this.requireLinks(this.parent.links.webrtc, 'WebRTC').answer(
      offer,
      this.reachedAt,
      this.heard,
      (link) => this.duplex.adopt(link, this.logMove('WebRTC')),
    );
    this.abandonOffer = abandon;
    return answer;
  }
}
