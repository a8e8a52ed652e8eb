import type { IncomingMessage } from 'node:http';
import type { Socket as Stream } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { type Clock, every } from '../../base/clock.js';
import type { Socket, SocketListener } from '../../link/socket.js';
import type { ClientAddress, Limits } from '../../lobby/limits/limits.js';
import { Close } from '../../wire/messages/lobby.js';
import type { SimulatedNetwork } from '../network/simulated-network.js';
import { socketWithCloseReasons } from './close-reasons.js';
import { WebSocketWriter } from './direct-writer.js';
import type { FastFrames } from './fast-frames.js';
import { boundedPing, roundTripOf } from './pings.js';
import { WebSocketReader } from './reader.js';

/** A connection is pinged after one such period of silence, and closed after a second. */
export const SILENCE_CHECK_MS = 5000;

/** A request for a WebSocket, and its connection. */
export interface Upgrade {
  readonly request: Pick<IncomingMessage, 'method' | 'url' | 'headers'>;
  readonly stream: Stream;
  /** What has come after the request. */
  readonly head: Buffer;
  readonly from: ClientAddress;
}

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
    receive(message) {
      const kept = typeof message === 'string' ? message : Buffer.from(message);
      incoming.segment(() => listener.receive(kept));
    },
    closed: (code, reason) => incoming.segment(() => listener.closed(code, reason)),
  };
}

interface Watched {
  readonly stream: Stream;
  readonly reader: WebSocketReader;
  bytesRead: number;
  /** The checks since its last byte, and since its last whole message or pong. */
  silent: number;
  unfinished: number;
}

const NOBODY: SocketListener = { receive() {}, closed() {} };

/** Opens WebSockets, and closes those that go silent. */
export class WebSocketGateway {
  private readonly server: WebSocketServer;
  private readonly watched = new Map<WebSocket, Watched>();
  private readonly stopChecking: () => void;

  constructor(
    private readonly network: SimulatedNetwork,
    private readonly deps: { readonly limits: Limits; readonly clock: Clock },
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
      for (const [socket, watched] of this.watched) this.check(socket, watched);
    });
  }

  private check(socket: WebSocket, watched: Watched): void {
    const { reader, stream } = watched;
    // Any bytes will do, since on a slow line one message can take longer than a silence may.
    if (stream.bytesRead !== watched.bytesRead) watched.silent = 0;
    if (reader.isHeard) watched.unfinished = 0;
    watched.bytesRead = stream.bytesRead;
    reader.isHeard = false;
    // A byte now and then must not keep a connection for ever.
    const isDripping = (watched.unfinished++ - 2) * SILENCE_CHECK_MS >= this.deps.limits.max.halfOpenSeconds * 1000;
    if (watched.silent++ > 1 || isDripping) socket.terminate();
    else if (watched.unfinished === 2) socket.ping();
  }

  private handshake({ request, stream, head }: Upgrade, opened: (socket: WebSocket) => void): void {
    this.server.handleUpgrade(request as IncomingMessage, stream, head, opened);
  }

  /** A page cannot read the status of a handshake that fails, but it can read why its socket was closed. */
  turnAway(upgrade: Upgrade, reason: string): void {
    this.handshake(upgrade, (socket) => {
      new WebSocketReader(socket, upgrade.stream, upgrade.from, this.deps.limits, NOBODY, () => {});
      socket.close(Close.tryLater, reason);
    });
  }

  /** `open` is not called if the handshake fails. Otherwise the result takes the reads of a stream that has `onread`. */
  accept(upgrade: Upgrade, open: (socket: Socket) => SocketListener): FastFrames | undefined {
    const { stream, from } = upgrade;
    let frames: FastFrames | undefined;
    this.handshake(upgrade, (socket) => {
      const directions = this.network.isClear ? undefined : this.network.stream();
      const direct = new WebSocketWriter(socket, stream);
      const session = open(
        Object.assign(directions ? delayedWriter(direct, directions) : direct, {
          roundTripMs: roundTripOf(socket, this.deps.clock),
          bytesRead: () => stream.bytesRead,
          ping: boundedPing(socket),
        }),
      );
      const listener = directions ? delayedListener(session, directions) : session;
      const reader = new WebSocketReader(socket, stream, from, this.deps.limits, listener, (reason) => {
        direct.close(Close.refused, reason);
        listener.closed(Close.refused, reason);
      });
      frames = reader.frames;
      this.watched.set(socket, { stream, reader, bytesRead: 0, silent: 0, unfinished: 0 });
      socket.on('close', () => this.watched.delete(socket));
    });
    return frames;
  }

  /** Tells every client that the server will be back. */
  async close(): Promise<void> {
    this.stopChecking();
    this.server.close();
    const sockets = [...this.watched.keys()];
    const closed = sockets.map((socket) => new Promise((resolve) => socket.once('close', resolve)));
    for (const socket of sockets) socket.close(Close.restarting, 'The server is restarting');
    const cancel = this.deps.clock.after(500, () => {
      for (const socket of sockets) socket.terminate();
    });
    await Promise.all(closed);
    cancel();
  }
}
