import type { Socket, SocketListener } from '../../link/socket.js';
import { Close } from '../../wire/messages/lobby.js';
import {
  type ConnectionParent,
  type Links,
  type Peer,
  SdkConnection,
  type SocketDeps,
  SocketEnd,
} from './connection.js';
import { EarlyMessages } from './early-messages.js';
import type { ConnectionSession } from './session-connection.js';
import { WorldFeeds } from './world-feeds.js';

/** The SDK's connections whose sockets this process has. */
export class SdkConnections {
  private readonly parent: ConnectionParent;

  constructor(links: Links, { limits, clock, log }: SocketDeps) {
    const early = new EarlyMessages(clock, limits.max.halfOpenSeconds * 1000);
    this.parent = { links, limits, clock, log, early, connections: new Set(), feeds: new WorldFeeds(clock) };
  }

  open(socket: Socket, peer: Peer, sessionOf: (connection: SdkConnection) => ConnectionSession): SocketListener {
    return new SocketEnd(new SdkConnection(socket, peer, this.parent, sessionOf));
  }

  /** Tells every client that the server will be back. */
  close(): void {
    for (const connection of this.parent.connections) connection.close(Close.restarting, 'The server is restarting');
  }
}
