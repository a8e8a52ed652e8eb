import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { SocketListener } from '../../link/socket.js';
import type { ClientAddress, Limits } from '../../lobby/limits/limits.js';
import { Close } from '../../wire/messages/lobby.js';
import { TELLING_MS } from '../network/connection-limits.js';
import { ConnectionRates, PACKET_BYTES } from '../network/connection-rates.js';
import { FairQueue } from './fair-queue.js';
import { FastFrames, type FastSink, SHORT_HEADER } from './fast-frames.js';

/** Any other error is in the framing, which may be a proxy's: Caddy 2.6 does not mask the close with which it reloads. */
const BAD_MESSAGE = /^WS_ERR_(UNSUPPORTED|INVALID_UTF8|TOO_MANY)/;

/**
 * The receiving side of a WebSocket. It holds all that comes to the limit on bytes, since no session sees pings, pongs,
 * fragments and markers. Past that, `cutOff` runs and no more is read. It passes messages on in fair turns.
 */
export class WebSocketReader implements FastSink {
  /** Whether a whole message or a pong has come since this was last cleared. */
  isHeard = false;
  readonly frames: FastFrames;
  private readonly fairQueue: FairQueue;
  private readonly rates: ConnectionRates;

  constructor(
    socket: WebSocket,
    private readonly stream: Duplex,
    from: ClientAddress,
    limits: Limits,
    private readonly listener: SocketListener,
    cutOff: (reason: string) => void,
  ) {
    const fairQueue = (this.fairQueue = new FairQueue(socket));
    const closed = (code: number, reason: string): void => fairQueue.pass(0, () => listener.closed(code, reason));
    this.frames = new FastFrames(socket, stream, this);
    this.rates = new ConnectionRates(limits, from, ({ message }) => {
      cutOff(message);
      stream.once(
        'close',
        limits.clock.after(TELLING_MS, () => socket.terminate()),
      );
    });
    stream.prependListener('data', ({ length }: Buffer) => {
      fairQueue.refill();
      if (!this.rates.bytes(length)) stream.pause();
    });
    socket.on('message', (data: Buffer, binary) => {
      this.isHeard = true;
      this.inTurn(data.length, () => listener.receive(binary ? data : data.toString()));
    });
    socket.on('pong', () => {
      this.isHeard = true;
      this.inTurn(0, () => {});
    });
    // Pongs would pile up for a client that reads nothing.
    socket.on('ping', (data) =>
      this.inTurn(0, () => stream.writableLength <= limits.max.maxUnreadBytes && socket.pong(data)),
    );
    // `ws` has already closed the connection with a code that says what was wrong.
    socket.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') limits.count('maxMessageBytes', from);
      closed(BAD_MESSAGE.test(code ?? '') ? Close.refused : Close.broken, message);
    });
    socket.on('close', (code) => closed(code, ''));
  }

  private inTurn(length: number, work: () => void): void {
    this.fairQueue.pass(1 + length / 1024, () => this.rates.bytes(PACKET_BYTES) && work());
  }

  take(message: Uint8Array): void {
    this.isHeard = true;
    if (this.rates.fewBytes(SHORT_HEADER + message.length + PACKET_BYTES)) this.listener.receive(message);
    else this.stream.pause();
  }
}
