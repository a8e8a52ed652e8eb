import type { IncomingMessage } from 'node:http';
import type { Message } from '../../link/inbox.js';
import { Close } from '../../wire/messages/lobby.js';
import type { GatewayDeps } from '../deps.js';
import { type ConnectionParent, SdkConnection, type ServerSocket } from './connection.js';
import { WorldFeeds } from './world-feeds.js';

/** The server's end of a WebSocket, as the socket sees it. */
export interface SocketListener {
  receive(message: Message): void;
  closed(code: number, reason: string): void;
}

/** The SDK's connections. */
export class SdkConnections {
  private readonly parent: ConnectionParent;

  constructor(links: ConnectionParent['links'], deps: GatewayDeps) {
    this.parent = { links, deps, connections: new Set(), feeds: new WorldFeeds(deps.clock) };
  }

  /** `reachedAt` is the server's address as this client's socket reached it. */
  open(name: string, socket: ServerSocket, reachedAt: string, request?: IncomingMessage): SocketListener {
    const vouch = request && this.parent.deps.site?.vouchFor(request);
    const from = request && this.parent.deps.addresses.ofRequest(request);
    const { duplex } = new SdkConnection(name, socket, reachedAt, this.parent, vouch, from);
    return {
      receive: (message) => duplex.fromSocket(message),
      closed: (code, reason) => duplex.socketClosed(code, reason),
    };
  }

  /** Tells every client that the server will be back. */
  close(): void {
    for (const connection of this.parent.connections) connection.close(Close.restarting, 'The server is restarting');
  }
}
