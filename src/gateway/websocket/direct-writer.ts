import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';
import type { Socket } from '../../link/socket.js';
import { Close } from '../../wire/messages/lobby.js';
import { HEADROOM } from '../fanout/subscriber.js';
import { directWriters } from '../network/byte-counts.js';
import { DirectLane, MAX_DIRECT_BYTES } from './direct-lane.js';

const MAX_REASON_BYTES = 123;

const framed = new Uint8Array(HEADROOM + MAX_DIRECT_BYTES);

/** A client may close its link with any code, and `ws` throws for one that a WebSocket cannot carry. */
function isSendable(code: number): boolean {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code <= 4999);
}

/** The sending side of a WebSocket. While nothing waits in its stream, a binary message takes its lane. */
export class WebSocketWriter implements Socket {
  readonly copies = true;
  readonly lane: DirectLane;
  /**
   * What waits for the stream to drain. A stream writes all that it holds in one go, and counts it as waiting until the
   * last byte has left, so it would hide that a slow client is getting on.
   */
  private queue: (string | Uint8Array)[] = [];
  private queuedBytes = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly stream: Duplex,
  ) {
    this.lane = new DirectLane(stream);
    directWriters.set(stream, this.lane);
    stream.on('drain', () => this.flush(false));
  }

  isClear(): boolean {
    const { socket, stream, lane } = this;
    const isWaiting = this.queuedBytes || (!lane.looksAtStream && stream.writableLength);
    return socket.readyState === WebSocket.OPEN && !stream.destroyed && !isWaiting;
  }

  send(message: string | Uint8Array): void {
    if (this.queue.length || this.stream.writableNeedDrain) {
      this.queue.push(typeof message === 'string' ? message : Buffer.from(message));
      this.queuedBytes += message.length;
    } else if (typeof message === 'string') this.socket.send(message);
    else if (message.length > MAX_DIRECT_BYTES || !this.isClear()) this.socket.send(Buffer.from(message));
    else {
      framed.set(message, HEADROOM);
      this.lane.write(framed, HEADROOM, HEADROOM + message.length);
    }
  }

  private flush(isLast: boolean): void {
    let sent = 0;
    for (; sent < this.queue.length && (isLast || !this.stream.writableNeedDrain); sent++) {
      this.queuedBytes -= this.queue[sent].length;
      this.socket.send(this.queue[sent]);
    }
    this.queue = this.queue.slice(sent);
  }

  backlog(): number {
    return this.queuedBytes + this.stream.writableLength;
  }

  close(code: number, reason: string): void {
    const bytes = Buffer.alloc(MAX_REASON_BYTES);
    this.flush(true);
    this.socket.close(isSendable(code) ? code : Close.broken, bytes.subarray(0, bytes.write(reason)));
  }
}
