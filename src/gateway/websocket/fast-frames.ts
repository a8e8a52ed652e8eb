import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';
import { TURN_SIZE } from './fair-queue.js';

/** The first byte of a whole binary message. */
const WHOLE_BINARY = 0x82;
const FINAL = 0x80;
const MASKED = 0x80;
const CONTROL = 0x08;
const MAX_SHORT = 125;
/** Two bytes, and the mask. */
export const SHORT_HEADER = 6;

/** One for each size, so that a message makes no object. */
const messages: Uint8Array[] = [];

export interface FastSink {
  /** The bytes are overwritten after the call. */
  take(message: Uint8Array): void;
}

/**
 * Takes whole, small, binary frames off a stream before `ws` sees them, and leaves all else to it. Nearly every input
 * is such a frame, and its way through two streams and `ws` cost as much as the system call that read it.
 */
export class FastFrames {
  /** Of the frame that `ws` is in the middle of: the header as far as it has come, or else the bytes that are left. */
  private readonly header: number[] = [];
  private left = 0;
  private isInFragments = false;
  /** `ws` tells of a bad frame only a moment after it has read it, and nothing may pass that frame. */
  private isSettling = false;
  /** Whether the next byte begins a frame, and `ws` has done with all before it. */
  private isFast = false;
  private readonly push: Duplex['push'];

  /** `socket` must have just been opened on `stream`. */
  constructor(
    private readonly socket: WebSocket,
    private readonly stream: Duplex,
    private readonly sink: FastSink,
  ) {
    this.push = stream.push;
    stream.push = (chunk: Buffer | null) => (chunk ? this.read(chunk, chunk.length) : this.push.call(stream, null));
    stream.prependListener('data', (chunk: Buffer) => this.follow(chunk));
  }

  /** Takes the first `length` bytes, and is done with them when it returns. The result is that of a stream's `push`. */
  read(bytes: Uint8Array, length: number): boolean {
    let at = 0;
    // The rest of a burst is left to `ws`, whose messages are spread over turns.
    for (let left = (this.isFast ||= this.isIdle) ? TURN_SIZE : 0; left > 0 && at + SHORT_HEADER <= length; left--) {
      const size = bytes[at + 1] ^ MASKED;
      const start = at + SHORT_HEADER;
      if (bytes[at] !== WHOLE_BINARY || size > MAX_SHORT || start + size > length) break;
      const message = (messages[size] ??= new Uint8Array(size));
      for (let i = 0; i < size; i++) message[i] = bytes[start + i] ^ bytes[at + 2 + (i & 3)];
      at = start + size;
      this.sink.take(message);
    }
    if (at === length) return true;
    this.isFast = false;
    return this.push.call(this.stream, Buffer.copyBytesFrom(bytes, at, length - at));
  }

  private get isIdle(): boolean {
    const { stream } = this;
    const isBetweenMessages = !this.header.length && !this.left && !this.isInFragments && !this.isSettling;
    return (
      isBetweenMessages &&
      !stream.readableLength &&
      !!stream.readableFlowing &&
      this.socket.readyState === WebSocket.OPEN
    );
  }

  /** Follows where frames begin and end in what `ws` is about to read. */
  private follow(chunk: Buffer): void {
    const { header } = this;
    for (let at = 0; at < chunk.length; ) {
      const skipped = Math.min(this.left, chunk.length - at);
      this.left -= skipped;
      at += skipped;
      if (at < chunk.length && header.push(chunk[at++]) >= 2) this.endHeaderIfWhole();
    }
    if (this.isSettling) return;
    this.isSettling = true;
    queueMicrotask(() => {
      this.isSettling = false;
    });
  }

  private endHeaderIfWhole(): void {
    const { header } = this;
    const short = header[1] & ~MASKED;
    const lengthBytes = short <= MAX_SHORT ? 0 : short === MAX_SHORT + 1 ? 2 : 8;
    if (header.length < 2 + lengthBytes) return;
    const length = lengthBytes ? header.slice(2).reduce((sum, byte) => sum * 256 + byte) : short;
    this.left = length + (header[1] & MASKED ? 4 : 0);
    if (!(header[0] & CONTROL)) this.isInFragments = !(header[0] & FINAL);
    header.length = 0;
  }
}
