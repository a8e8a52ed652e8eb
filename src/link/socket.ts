import type { Message } from './inbox.js';

/** One end of a WebSocket, or of what stands in for one. */
export interface Socket {
  /** Bytes do not change afterwards, unless the socket `copies` them. */
  send(message: Message): void;
  /** Whether `send` is done with the bytes when it returns. */
  readonly copies?: boolean;
  /** At the server's end: see `FrameSink`. */
  sendInPlace?(run: Uint8Array, start: number, end: number): boolean;
  /** The bytes that wait to leave. */
  backlog(): number;
  roundTripMs?(): number | undefined;
  /** At the server's end: a count of the bytes that have come, and a ping, which a client answers by itself. */
  bytesRead?(): number;
  ping?(): void;
  close(code: number, reason: string): void;
}

/** Hears what comes from the other end of a socket. */
export interface SocketListener {
  /** At the server's end, the bytes are overwritten after the call. */
  receive(message: Message): void;
  closed(code: number, reason: string): void;
}
