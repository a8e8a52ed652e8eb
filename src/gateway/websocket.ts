import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Socket } from '../link/duplex.js';
import { every } from '../wire/clock.js';
import { MAX_MESSAGE_BYTES } from '../wire/input-message.js';
import { Close, SDK_PATH } from '../wire/lobby-messages.js';
import { AdapterSession } from './adapter-session.js';
import type { GatewayParts } from './parts.js';
import type { SdkGateway, SocketListener } from './sdk-gateway.js';
import type { Channel } from './sdk-session.js';
import type { Weather } from './weather.js';

/** A connection is pinged after one such period of silence, and closed after a second. */
export const SILENCE_CHECK_MS = 5000;
const MAX_REASON_BYTES = 123;

function reasonBytes(reason: string): Uint8Array {
  const bytes = new Uint8Array(MAX_REASON_BYTES);
  return bytes.subarray(0, new TextEncoder().encodeInto(reason, bytes).written);
}

/** Accepts WebSocket connections, for the SDK and for games' adapters. */
export class WebSocketGateway {
  private readonly server = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    clientTracking: false,
  });
  /** For each connection, the checks since it was last heard from. */
  private readonly silence = new Map<WebSocket, number>();
  private readonly stopChecking: () => void;
  private connections = 0;

  constructor(
    private readonly sdk: SdkGateway,
    private readonly weather: Weather,
    private readonly parts: GatewayParts,
  ) {
    this.stopChecking = every(parts.clock, SILENCE_CHECK_MS, () => {
      for (const [socket, checks] of this.silence) {
        this.silence.set(socket, checks + 1);
        if (checks === 1) socket.ping();
        else if (checks > 1) socket.terminate();
      }
    });
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const [path] = (request.url ?? '').split('?');
    const game = this.parts.lobby.gameAt(path)?.schema.id;
    if (path !== SDK_PATH && !game) {
      stream
        .on('error', () => {})
        .end('HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n', () => stream.destroy());
      return;
    }
    this.server.handleUpgrade(request, stream, head, (webSocket) => {
      const name = `[WS] Client ${++this.connections}`;
      const reachedAt = request.socket.localAddress?.replace(/^::ffff:/, '') ?? '';
      this.serve(webSocket, (socket) => {
        if (!game) return this.sdk.open(name, socket, reachedAt);
        const channel: Channel = {
          ...socket,
          close(code, reason) {
            socket.close(code, reason);
            // The other end may never answer the close, and must not keep its seat meanwhile.
            queueMicrotask(() => session.closed());
          },
        };
        const session = new AdapterSession(name, channel, path, game, this.parts);
        return session;
      });
    });
  }

  private serve(socket: WebSocket, open: (socket: Socket) => SocketListener): void {
    const { incoming, outgoing } = this.weather.stream();
    const listener = open({
      send: (message) => outgoing.segment(() => socket.send(message)),
      backlog: () => socket.bufferedAmount,
      close: (code, reason) => outgoing.segment(() => socket.close(code, Buffer.from(reasonBytes(reason)))),
    });
    const heard = (): void => void this.silence.set(socket, 0);
    heard();
    socket.on('pong', heard);
    socket.on('message', (data: Buffer, binary) => {
      heard();
      incoming.segment(() => listener.receive(binary ? data : data.toString()));
    });
    // `ws` has already closed the connection with a code that says what was wrong.
    socket.on('error', (error) => listener.closed(Close.refused, error.message));
    socket.on('close', (code) => {
      this.silence.delete(socket);
      incoming.segment(() => listener.closed(code, ''));
    });
  }

  /** Tells every client that the server will be back. */
  async close(): Promise<void> {
    this.stopChecking();
    this.server.close();
    const sockets = [...this.silence.keys()];
    const closed = sockets.map((socket) => new Promise((resolve) => socket.once('close', resolve)));
    for (const socket of sockets) socket.close(Close.restarting, 'The server is restarting');
    const cancel = this.parts.clock.after(500, () => {
      for (const socket of sockets) socket.terminate();
    });
    await Promise.all(closed);
    cancel();
  }
}
