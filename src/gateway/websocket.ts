import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { every } from '../wire/clock.js';
import { MAX_MESSAGE_BYTES } from '../wire/input-message.js';
import { Close, SDK_PATH } from '../wire/lobby-messages.js';
import { AdapterSession } from './adapter-session.js';
import type { GatewayParts } from './parts.js';
import { type Channel, SdkSession } from './sdk-session.js';
import type { WorldFeeds } from './world-feeds.js';

/** A connection is pinged after one such period of silence, and closed after a second. */
export const SILENCE_CHECK_MS = 5000;
/** Frames are skipped long before this. It stops a client that sends commands and reads no replies. */
const MAX_UNREAD_BYTES = 32 * 2 ** 20;
const MAX_REASON_BYTES = 123;
const GOING_AWAY = 1001;
const NO_CODE = 1005;

interface Client {
  receive(message: string | Uint8Array): void;
  closed(dropped: boolean): void;
}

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
    private readonly feeds: WorldFeeds,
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
    this.server.handleUpgrade(request, stream, head, (socket) => {
      const name = `[WS] Client ${++this.connections}`;
      this.serve(socket, (channel) =>
        game
          ? new AdapterSession(name, channel, path, game, this.parts)
          : new SdkSession(name, channel, this.feeds, this.parts),
      );
    });
  }

  private serve(socket: WebSocket, open: (channel: Channel) => Client): void {
    let ended = false;
    const end = (dropped: boolean): void => {
      if (ended) return;
      ended = true;
      // Not within the call that closed the channel, which may be in the middle of a change to the seat.
      queueMicrotask(() => client.closed(dropped));
    };
    const channel: Channel = {
      send(message) {
        if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate();
        else if (!ended) socket.send(typeof message === 'string' ? message : Buffer.from(message));
      },
      backlog: () => socket.bufferedAmount,
      close(code, reason) {
        socket.close(code, Buffer.from(reasonBytes(reason)));
        end(code === Close.tooSlow);
      },
    };
    const client = open(channel);
    const heard = (): void => void this.silence.set(socket, 0);
    heard();
    socket.on('pong', heard);
    socket.on('message', (data: Buffer, binary) => {
      if (ended) return;
      heard();
      try {
        client.receive(binary ? data : data.toString());
      } catch (error) {
        channel.close(Close.refused, `Malformed message: ${(error as Error).message.replace(/\s+/g, ' ')}`);
      }
    });
    // `ws` has already closed the connection with a code that says what was wrong.
    socket.on('error', () => end(false));
    socket.on('close', (code) => {
      this.silence.delete(socket);
      end(code !== Close.normal && code !== GOING_AWAY && code !== NO_CODE);
    });
  }

  /** Tells every client that the server will be back. */
  async close(): Promise<void> {
    this.stopChecking();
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
