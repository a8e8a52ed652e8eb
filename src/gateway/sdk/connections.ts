import type { IncomingMessage } from 'node:http';
import type { Socket, SocketListener } from '../../link/socket.js';
import { Close } from '../../wire/messages/lobby.js';
import type { GatewayDeps } from '../deps.js';
import { type ConnectionParent, SdkConnection } from './connection.js';
import { WorldFeeds } from './world-feeds.js';

/** The SDK's connections. */
export class SdkConnections {
  private readonly parent: ConnectionParent;

  constructor(links: ConnectionParent['links'], deps: GatewayDeps) {
    this.parent = { links, deps, connections: new Set(), feeds: new WorldFeeds(deps.clock) };
  }

  /** `reachedAt` is the server's address as this client's socket reached it. */
  open(name: string, socket: Socket, reachedAt: string, request?: IncomingMessage): SocketListener {
    const identifyUser = request && this.parent.deps.site?.identifierFor(request);
    const from = request && this.parent.deps.addresses.ofRequest(request);
    const { duplex } = new SdkConnection(name, socket, reachedAt, this.parent, identifyUser, from);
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
