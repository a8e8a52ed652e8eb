import type { Message } from '../../link/inbox.js';
import type { WorldHandle } from '../../supervisor/handles/world-handle.js';
import type { UdpGrant } from '../../wire/messages/lobby.js';

// An SDK client has two halves in the server. Its session is with the lobby. Its connection is with its socket, in the
// same process or in a socket worker, and passes inputs and frames without the session. This is all that joins them.

export type SdkWire = 'websocket' | 'udp' | 'webrtc';

/** A client's seat, as far as its inputs and frames go. */
export interface Place {
  /** Rises each time that the session enters a world. */
  readonly seat: number;
  /** Absent for a spectator. */
  readonly player: number | undefined;
  readonly tickMs: number | undefined;
  readonly silenceMs: number | undefined;
}

/** What a session needs of its connection. */
export interface SessionConnection {
  /** The way that its messages go now. */
  readonly wire: SdkWire;
  /** The last measure. On a WebSocket, asking for it sends a ping. */
  roundTripMs(): number | undefined;
  send(message: Message): void;
  /** The bytes that were sent and have not yet left. */
  backlog(): number;
  close(code: number, reason: string): void;
  /** The client has said that it can join the pieces of a long message. */
  sendInPieces(): void;
  grantUdp(): UdpGrant | Promise<UdpGrant>;
  answerWebRtc(offer: string): string | Promise<string>;
  /** Passes inputs to this world, and its frames back from a fresh view on, in place of any world before. */
  enter(world: WorldHandle, place: Place): void;
  exit(): void;
}

/** What a connection needs of its session. */
export interface ConnectionSession {
  /** Takes JSON that has an `Envelope`, and is within the client's limits. */
  command(json: string): void;
  /** The player in this seat has gone silent, or is heard again. */
  presence(seat: number, connected: boolean): void;
  /** The connection has moved to a link. */
  moved?(): void;
  /** With `dropped`, the client did not mean to go. */
  closed(dropped: boolean): void;
}
