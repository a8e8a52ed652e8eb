import type { IncomingMessage } from 'node:http';
import type { Socket as Stream } from 'node:net';
import type { Socket, SocketListener } from '../../link/socket.js';
import { SDK_PATH } from '../../wire/messages/lobby.js';
import { AdapterSession } from '../adapter/session.js';
import type { GatewayDeps } from '../deps.js';
import { plainIp } from '../network/client-address.js';
import type { ConnectionLimits } from '../network/connection-limits.js';
import type { Peer } from '../sdk/connection.js';
import type { SdkConnections } from '../sdk/connections.js';
import { Followers } from '../sdk/followers.js';
import { SdkSession } from '../sdk/session.js';
import type { SessionConnection } from '../sdk/session-connection.js';
import type { WorkerPool } from '../workers/lobby-end/worker-pool.js';
import { refuseUpgrade } from './refuse-upgrade.js';
import type { Upgrade, WebSocketGateway } from './server.js';

export interface RouteParts {
  readonly websocket: WebSocketGateway;
  readonly sdk: SdkConnections;
  /** They take the SDK's sockets, if there are any. */
  readonly workers: WorkerPool | undefined;
  readonly connectionLimits: ConnectionLimits;
}

/** Gives each request for a WebSocket to the SDK's gateway, or to a game's adapter. */
export class WebSocketRoutes {
  private readonly followers = new Followers();
  private connections = 0;

  constructor(
    private readonly parts: RouteParts,
    private readonly deps: GatewayDeps,
  ) {}

  upgrade(request: IncomingMessage, stream: Stream, head: Buffer): void {
    const { deps } = this;
    const { websocket, sdk, workers, connectionLimits } = this.parts;
    const [path] = (request.url ?? '').split('?');
    const game = deps.games.withAdapterAt(path)?.schema.id;
    if (path !== SDK_PATH && !game) return refuseUpgrade(stream, 404);
    const from = deps.addresses.ofRequest(request);
    const upgrade: Upgrade = { request, stream, head, from };
    const peer = {
      name: `[WS] Client ${++this.connections}`,
      from,
      reachedAt: plainIp(stream.localAddress ?? '') ?? '',
    };
    if (game) return void websocket.accept(upgrade, (socket) => this.adapt(socket, upgrade, peer, path, game));
    const identifyUser = deps.site?.identifierFor(request);
    const sessionOf = (connection: SessionConnection): SdkSession => {
      // A session may outlive its socket, on a link.
      const release = connectionLimits.keepPlace(stream);
      return new SdkSession(peer, connection, this.followers, deps, { identifyUser, release });
    };
    if (!workers) return void websocket.accept(upgrade, (socket) => sdk.open(socket, peer, sessionOf));
    const { method, url, headers } = request;
    if (!workers.upgrade(stream, { request: { method, url, headers }, head, peer }, sessionOf))
      websocket.turnAway(upgrade, 'The server is restarting its socket workers');
  }

  private adapt(socket: Socket, { from }: Upgrade, { name }: Peer, path: string, game: string): SocketListener {
    const closing: Socket = {
      send: (message) => socket.send(message),
      backlog: () => socket.backlog(),
      roundTripMs: socket.roundTripMs,
      close(code, reason) {
        socket.close(code, reason);
        // The other end may never answer the close, and must not keep its seat meanwhile.
        queueMicrotask(() => session.closed());
      },
    };
    const session = new AdapterSession(name, closing, path, game, this.deps, from);
    return session;
  }
}
