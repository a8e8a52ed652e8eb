import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { every } from '../../base/clock.js';
import type { Socket, SocketListener } from '../../link/socket.js';
import { Close, SDK_PATH } from '../../wire/messages/lobby.js';
import { AdapterSession } from '../adapter/session.js';
import type { GatewayDeps } from '../deps.js';
import { plainIp } from '../network/client-address.js';
import type { SimulatedNetwork } from '../network/simulated-network.js';
import type { SdkConnections } from '../sdk/connections.js';
import { socketWithCloseReasons } from './close-reasons.js';
import { WebSocketWriter } from './direct-writer.js';
import { boundedPing, roundTripOf } from './pings.js';
import { limitWebSocketRate } from './rate-limit.js';
import { refuseUpgrade } from './refuse-upgrade.js';

/** A connection is pinged after one such period of silence, and closed after a second. */
export const SILENCE_CHECK_MS = 5000;
/** Any other error is in the framing, which may be a proxy's: Caddy 2.6 does not mask the close with which it reloads. */
const BAD_MESSAGE = /^WS_ERR_(UNSUPPORTED|INVALID_UTF8|TOO_MANY)/;

/** One connection's own part of the simulated network. */
type Directions = ReturnType<SimulatedNetwork['stream']>;

function delayedWriter(socket: Socket, { outgoing }: Directions): Socket {
  return {
    send: (message) => outgoing.segment(() => socket.send(message)),
    backlog: () => socket.backlog(),
    close: (code, reason) => outgoing.segment(() => socket.close(code, reason)),
  };
}

function delayedListener(listener: SocketListener, { incoming }: Directions): SocketListener {
  return {
    receive: (message) => incoming.segment(() => listener.receive(message)),
    closed: (code, reason) => incoming.segment(() => listener.closed(code, reason)),
  };
}

/** Accepts WebSocket connections, for the SDK and for games' adapters. */
export class WebSocketGateway {
  private readonly server: WebSocketServer;
  /** For each connection, the checks since its last byte, and since its last whole message or pong. */
  private readonly silences = new Map<WebSocket, { checks: number; unfinished: number }>();
  private readonly stopChecking: () => void;
  private connections = 0;

  constructor(
    private readonly sdk: SdkConnections,
    private readonly network: SimulatedNetwork,
    private readonly deps: GatewayDeps,
  ) {
    const { maxMessageBytes: maxPayload, halfOpenSeconds } = deps.limits.max;
    this.server = new WebSocketServer({
      noServer: true,
      maxPayload,
      autoPong: false,
      // The types of `ws` lack this option.
      ...{ closeTimeout: halfOpenSeconds * 1000 },
      clientTracking: false,
      WebSocket: socketWithCloseReasons(maxPayload),
    });
    this.stopChecking = every(deps.clock, SILENCE_CHECK_MS, () => {
      for (const [socket, silence] of this.silences) {
        const checks = silence.checks++;
        // A byte now and then must not keep a connection for ever.
        const isDripping = (silence.unfinished++ - 2) * SILENCE_CHECK_MS >= halfOpenSeconds * 1000;
        if (checks > 1 || isDripping) socket.terminate();
        else if (silence.unfinished === 2) socket.ping();
      }
    });
  }

  /** A page cannot read the status of a handshake that fails, but it can read why its socket was closed. */
  turnAway(request: IncomingMessage, stream: Duplex, head: Buffer, reason: string): void {
    this.server.handleUpgrade(request, stream, head, (socket) => {
      limitWebSocketRate(socket, stream, this.deps.addresses.ofRequest(request), this.deps.limits);
      socket.close(Close.tryLater, reason);
    });
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const [path] = (request.url ?? '').split('?');
    const game = this.deps.games.withAdapterAt(path)?.schema.id;
    if (path !== SDK_PATH && !game) return refuseUpgrade(stream, 404);
    const reachedAt = plainIp(request.socket.localAddress ?? '') ?? '';
    this.server.handleUpgrade(request, stream, head, (socket) => {
      const name = `[WS] Client ${++this.connections}`;
      const directions = this.network.isClear ? undefined : this.network.stream();
      const direct = new WebSocketWriter(socket, stream);
      const writer = Object.assign(directions ? delayedWriter(direct, directions) : direct, {
        roundTripMs: roundTripOf(socket, this.deps.clock),
        bytesRead: () => request.socket.bytesRead,
        ping: boundedPing(socket),
      });
      const session = game
        ? this.adapt(name, writer, path, game, request)
        : this.sdk.open(name, writer, reachedAt, request);
      const listener = directions ? delayedListener(session, directions) : session;
      const { addresses, limits } = this.deps;
      const metered = limitWebSocketRate(socket, stream, addresses.ofRequest(request), limits, {
        receive: (message) => listener.receive(message),
        closed: (code, reason) => listener.closed(code, reason),
        cutOff(reason) {
          direct.close(Close.refused, reason);
          listener.closed(Close.refused, reason);
        },
      });
      this.serve(socket, stream, metered);
    });
  }

  private adapt(name: string, socket: Socket, path: string, game: string, request: IncomingMessage): SocketListener {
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
    const session = new AdapterSession(name, closing, path, game, this.deps, this.deps.addresses.ofRequest(request));
    return session;
  }

  private serve(socket: WebSocket, stream: Duplex, listener: SocketListener): void {
    const silence = { checks: 0, unfinished: 0 };
    this.silences.set(socket, silence);
    // Any bytes will do, since on a slow line one message can take longer than a silence may.
    stream.on('data', () => {
      silence.checks = 0;
    });
    socket.on('pong', () => {
      silence.unfinished = 0;
    });
    socket.on('message', (data: Buffer, binary) => {
      silence.unfinished = 0;
      listener.receive(binary ? data : data.toString());
    });
    // `ws` has already closed the connection with a code that says what was wrong.
    socket.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      listener.closed(BAD_MESSAGE.test(code ?? '') ? Close.refused : Close.broken, message),
    );
    socket.on('close', (code) => {
      this.silences.delete(socket);
      listener.closed(code, '');
    });
  }

  /** Tells every client that the server will be back. */
  async close(): Promise<void> {
    this.stopChecking();
    this.server.close();
    const sockets = [...this.silences.keys()];
    const closed = sockets.map((socket) => new Promise((resolve) => socket.once('close', resolve)));
    for (const socket of sockets) socket.close(Close.restarting, 'The server is restarting');
    const cancel = this.deps.clock.after(500, () => {
      for (const socket of sockets) socket.terminate();
    });
    await Promise.all(closed);
    cancel();
  }
}
