import type { Message } from './inbox.js';

/** A shortcut for frames, past everything between a feed and the system. */
export interface Lane {
  /** The longest message that it takes, or -1 while it is shut. It shuts itself when anything else is written. */
  maxBytes: number;
  /** How many it has sent. */
  messages: number;
  /** Sends the bytes from `start` to `end` unless it is shut, and may overwrite the four before them. */
  send(run: Uint8Array, start: number, end: number): boolean;
}

/** One end of a WebSocket, or of what stands in for one. */
export interface Socket {
  /** Bytes do not change afterwards, unless the socket `copies` them. */
  send(message: Message): void;
  /** Whether `send` is done with the bytes when it returns. */
  readonly copies?: boolean;
  /** At the server's end. It may be opened while the socket `isClear`. */
  readonly lane?: Lane;
  isClear?(): boolean;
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
