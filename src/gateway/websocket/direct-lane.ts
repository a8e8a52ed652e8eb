import { writeSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import type { Lane } from '../../link/socket.js';

/** The first byte of a whole binary message, and the length that says that 16 bits of length follow. */
const BINARY = 0x82;
const LONGER = 126;
export const MAX_DIRECT_BYTES = 2 ** 16 - 1;

/** The descriptor under a plain TCP stream, or -1. Windows has none, and TLS must not be written past. */
function descriptorOf(stream: Duplex & { encrypted?: boolean; _handle?: { fd?: number } }): number {
  return stream.encrypted ? -1 : (stream._handle?.fd ?? -1);
}

/**
 * Writes binary messages straight to the system: the way through `ws` and Node's streams cost about as much again as the
 * system call. Between two system calls, each object that is read costs a trip to memory, so this asks none whether it
 * may write. Instead it is shut by all else that happens to its stream.
 */
export class DirectLane implements Lane {
  maxBytes = -1;
  messages = 0;
  bytesWritten = 0;
  private readonly descriptor: number;

  constructor(private readonly stream: Duplex) {
    this.descriptor = descriptorOf(stream);
    // The descriptor of a destroyed stream may at once be another's.
    for (const name of ['write', 'end', 'destroy'] as const) {
      const method = stream[name] as (...args: unknown[]) => never;
      stream[name] = (...args: unknown[]): never => {
        this.maxBytes = -1;
        return method.apply(stream, args);
      };
    }
  }

  /** Without a descriptor, each message waits in the stream for a moment, so the lane must look before the next. */
  get looksAtStream(): boolean {
    return this.descriptor < 0;
  }

  send(run: Uint8Array, start: number, end: number): boolean {
    const { maxBytes, looksAtStream } = this;
    if (end - start > maxBytes || (looksAtStream && this.stream.writableLength)) return false;
    this.messages++;
    this.write(run, start, end);
    if (looksAtStream) this.maxBytes = maxBytes;
    return true;
  }

  /** Writes the message that lies in a part of `bytes`, with its header just before it. Nothing may wait in the stream. */
  write(bytes: Uint8Array, start: number, end: number): void {
    const length = end - start;
    let at = start - (length < LONGER ? 2 : 4);
    bytes[start - 2] = length >> 8;
    bytes[start - 1] = length;
    bytes[at] = BINARY;
    bytes[at + 1] = Math.min(length, LONGER);
    try {
      const written = this.descriptor < 0 ? 0 : writeSync(this.descriptor, bytes, at, end - at);
      this.bytesWritten += written;
      at += written;
    } catch {
      // The system's buffer is full, or the connection is broken. The stream deals with both.
    }
    if (at < end) this.stream.write(Buffer.from(bytes.subarray(at, end)));
  }
}
