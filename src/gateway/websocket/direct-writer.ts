import { writeSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';
import type { Socket } from '../../link/socket.js';
import { Close } from '../../wire/messages/lobby.js';
import { HEADROOM } from '../fanout/subscriber.js';
import { directWriters } from '../network/byte-counts.js';

const MAX_REASON_BYTES = 123;
/** The first byte of a whole binary message, and the length that says that 16 bits of length follow. */
const BINARY = 0x82;
const LONGER = 126;
const MAX_DIRECT_BYTES = 2 ** 16 - 1;

const framed = new Uint8Array(HEADROOM + MAX_DIRECT_BYTES);

/** The descriptor under a plain TCP stream, or -1. Windows has none, and TLS must not be written past. */
function descriptorOf(stream: Duplex & { encrypted?: boolean; _handle?: { fd?: number } }): number {
  return stream.encrypted ? -1 : (stream._handle?.fd ?? -1);
}

/** A client may close its link with any code, and `ws` throws for one that a WebSocket cannot carry. */
function isSendable(code: number): boolean {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code <= 4999);
}

/** Writes the header of the message that lies in a part of `bytes`, just before it, and returns where it starts. */
function writeHeader(bytes: Uint8Array, start: number, end: number): number {
  const length = end - start;
  const at = start - (length < LONGER ? 2 : 4);
  bytes[start - 2] = length >> 8;
  bytes[start - 1] = length;
  bytes[at] = BINARY;
  bytes[at + 1] = Math.min(length, LONGER);
  return at;
}

/**
 * The sending side of a WebSocket. While nothing waits in its stream, a binary message goes straight to the system:
 * the way through `ws` and Node's streams cost about as much again as the system call. With TLS it goes to the stream.
 */
export class WebSocketWriter implements Socket {
  readonly copies = true;
  bytesWritten = 0;
  private readonly descriptor: number;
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
    this.descriptor = descriptorOf(stream);
    directWriters.set(stream, this);
    stream.on('drain', () => this.flush(false));
  }

  private get isClear(): boolean {
    // The descriptor of a destroyed stream may already be another's.
    return this.socket.readyState === WebSocket.OPEN && !this.stream.destroyed && !this.backlog();
  }

  sendInPlace(run: Uint8Array, start: number, end: number): boolean {
    if (end - start > MAX_DIRECT_BYTES || !this.isClear) return false;
    this.write(run, writeHeader(run, start, end), end);
    return true;
  }

  send(message: string | Uint8Array): void {
    if (this.queue.length || this.stream.writableNeedDrain) {
      this.queue.push(typeof message === 'string' ? message : Buffer.from(message));
      this.queuedBytes += message.length;
    } else if (typeof message === 'string') this.socket.send(message);
    else if (message.length > MAX_DIRECT_BYTES || !this.isClear) this.socket.send(Buffer.from(message));
    else {
      framed.set(message, HEADROOM);
      this.sendInPlace(framed, HEADROOM, HEADROOM + message.length);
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

  private write(bytes: Uint8Array, start: number, end: number): void {
    let written = 0;
    try {
      if (this.descriptor >= 0) written = writeSync(this.descriptor, bytes, start, end - start);
    } catch {
      // The system's buffer is full, or the connection is broken. The stream deals with both.
    }
    this.bytesWritten += written;
    if (start + written < end) this.stream.write(Buffer.from(bytes.subarray(start + written, end)));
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
