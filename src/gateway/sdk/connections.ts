import type { IncomingMessage } from 'node:http';
import type { Message } from '../../link/inbox.js';
import { Close } from '../../wire/messages/lobby.js';
import type { GatewayParts } from '../deps.js';
import { type ConnectionHome, SdkConnection, type ServerSocket } from './connection.js';
import { WorldFeeds } from './world-feeds.js';

/** The server's end of a WebSocket, as the socket sees it. */
export interface SocketListener {
  receive(message: Message): void;
  closed(code: number, reason: string): void;
}

/** The SDK's connections. */
export class SdkGateway {
  private readonly home: ConnectionHome;

  constructor(links: ConnectionHome['links'], parts: GatewayParts) {
    this.home = { links, parts, connections: new Set(), feeds: new WorldFeeds(parts.clock) };
  }

  /** `reachedAt` is the server's address as this client's socket reached it. */
  open(name: string, socket: ServerSocket, reachedAt: string, request?: IncomingMessage): SocketListener {
    const vouch = request && this.home.parts.site?.vouchFor(request);
    const from = request && this.home.parts.addresses.ofRequest(request);
    const { duplex } = new SdkConnection(name, socket, reachedAt, this.home, vouch, from);
    return {
      receive: (message) => duplex.fromSocket(message),
      closed: (code, reason) => duplex.socketClosed(code, reason),
    };
  }

  /** Tells every client that the server will be back. */
  close(): void {
    for (const connection of this.home.connections) connection.close(Close.restarting, 'The server is restarting');
  }
}
