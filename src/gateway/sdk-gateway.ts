import { Duplex, type Socket } from '../link/duplex.js';
import type { Message } from '../link/inbox.js';
import { LobbyError } from '../lobby/errors.js';
import { Close, isDeliberate } from '../wire/lobby-messages.js';
import type { GatewayParts } from './parts.js';
import { type SdkChannel, SdkSession } from './sdk-session.js';
import type { UdpLinks } from './udp-links.js';
import type { WebRtcLinks } from './webrtc.js';
import { WorldFeeds } from './world-feeds.js';

/** Frames are skipped long before this. It stops a client that sends commands and reads no replies. */
const MAX_UNREAD_BYTES = 32 * 2 ** 20;

/** The server's end of a WebSocket, as the socket sees it. */
export interface SocketListener {
  receive(message: Message): void;
  closed(code: number, reason: string): void;
}

/** The SDK's connections. Each begins on a WebSocket, and may gain a datagram link. */
export class SdkGateway {
  private readonly connections = new Set<SdkChannel>();
  private readonly feeds: WorldFeeds;

  constructor(
    private readonly links: { readonly udp?: UdpLinks; readonly webrtc?: WebRtcLinks },
    private readonly parts: GatewayParts,
  ) {
    this.feeds = new WorldFeeds(parts.clock);
  }

  /** `reachedAt` is the server's address as this client's socket reached it. */
  open(name: string, socket: Socket, reachedAt: string): SocketListener {
    const { clock, log } = this.parts;
    let abandonOffer: (() => void) | undefined;
    const ended = (dropped: boolean): void => {
      if (!this.connections.delete(channel)) return;
      abandonOffer?.();
      // Not within the call that closed the channel, which may be in the middle of a change to the seat.
      queueMicrotask(() => session.closed(dropped));
    };
    const duplex = new Duplex(socket, clock, {
      message: (message) => session.receive(message),
      closed: (code) => ended(!isDeliberate(code)),
    });
    const demand = <Links>(links: Links | undefined, what: string): Links => {
      if (links && this.connections.has(channel)) return links;
      throw new LobbyError('no-link', `The server does not offer ${what}`);
    };
    const channel: SdkChannel = {
      send(message) {
        if (duplex.unsentBytes > MAX_UNREAD_BYTES) channel.close(Close.tooSlow, 'The client reads too slowly');
        else duplex.send(typeof message === 'string' ? message : Buffer.from(message));
      },
      backlog: () => duplex.backlog(),
      close(code, reason) {
        duplex.close(code, reason);
        ended(!isDeliberate(code));
      },
      grantUdp: () => {
        const { link, grant } = demand(this.links.udp, 'a link over UDP').grant();
        duplex.adopt(link, () => log.info(`${name} has moved to UDP`));
        return grant;
      },
      answerWebRtc: (offer) => {
        abandonOffer?.();
        const { answer, abandon } = demand(this.links.webrtc, 'WebRTC').answer(offer, reachedAt, (link) =>
          duplex.adopt(link, () => log.info(`${name} has moved to WebRTC`)),
        );
        abandonOffer = abandon;
        return answer;
      },
    };
    const session = new SdkSession(name, channel, this.feeds, this.parts);
    this.connections.add(channel);
    return {
      receive: (message) => duplex.fromSocket(message),
      closed: (code, reason) => duplex.socketClosed(code, reason),
    };
  }

  /** Tells every client that the server will be back. */
  close(): void {
    for (const channel of this.connections) channel.close(Close.restarting, 'The server is restarting');
  }
}
