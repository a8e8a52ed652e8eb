import type { CommandBatch } from '../../host/protocol/messages.js';
import type { Message } from '../../link/inbox.js';
import type { Cause, ClientAddress } from '../../lobby/limits/limits.js';
import type { Spent } from '../../lobby/limits/shared-spending.js';
import type { Failure } from '../../wire/messages/lobby.js';
import type { SocketStats } from '../network/socket-stats.js';
import type { Address } from '../network/udp-address.js';
import type { Peer } from '../sdk/connection.js';
import type { Place, SdkWire } from '../sdk/session-connection.js';
import type { Upgrade } from '../websocket/server.js';

// What passes between the server's own process, which has the lobby, and a socket worker. `id` names a socket, and the
// SDK connection that began on it. In a cluster, runs of inputs and frames pass between these messages, as bytes.

/** How often a worker sends its `status`. */
export const STATUS_MS = 500;

/** A request for an SDK's WebSocket that the server has let in. */
export interface Admitted {
  readonly request: Upgrade['request'];
  readonly head: Uint8Array;
  readonly peer: Peer & { readonly from: ClientAddress };
}

/** It travels with its socket, by Node's own channel. Without `admitted`, the socket has yet to begin TLS. */
export interface HandedSocket {
  readonly id: number;
  readonly admitted?: Admitted;
}

export interface TlsSettings {
  readonly cert: Buffer;
  readonly key: Buffer;
  /** The same in every worker, so that a client can resume its TLS session with any. */
  readonly ticketKeys: Buffer;
}

/** What a worker knows of a world that it has clients in. */
export interface Mirror {
  /** The worker's name for the world. */
  readonly world: number;
  readonly epoch: number;
  readonly isRunning: boolean;
  readonly refusal: string | undefined;
  readonly answersInTicks: boolean;
  /** Absent in a cluster, where inputs and frames pass through the server's own process. */
  readonly host?: { readonly id: number; readonly port: number; readonly key: number };
}

/** So many batches have gone to this host, and whatever this message causes there must follow them. */
export type SentToHost = readonly [host: number, batches: number];

export type ToConnection = { readonly id: number } & (
  | { readonly type: 'send'; readonly message: Message }
  | { readonly type: 'close'; readonly code: number; readonly reason: string }
  | { readonly type: 'enter'; readonly world: number; readonly place: Place; readonly after: number }
  | { readonly type: 'exit' | 'sendInPieces' | 'measure' }
  /** Asks for a link over UDP or, with an offer, WebRTC. */
  | { readonly type: 'link'; readonly asked: number; readonly offer?: string }
);

/** Under TLS, a worker decrypts every connection. Until one is an SDK's WebSocket, its bytes pass through a tunnel. */
export type ToSocket = { readonly id: number } & (
  | { readonly type: 'write'; readonly data: Uint8Array }
  | { readonly type: 'read' | 'end' | 'destroy' }
  | { readonly type: 'upgrade'; readonly admitted: Admitted }
);

export type ToWorker =
  | ToConnection
  | ToSocket
  | { readonly type: 'mirror'; readonly mirror: Mirror }
  | { readonly type: 'forget'; readonly world: number }
  | { readonly type: 'spent'; readonly spent: readonly Spent[] }
  | { readonly type: 'certificate'; readonly tls: TlsSettings }
  | { readonly type: 'status'; readonly asked: number }
  | { readonly type: 'sendAway' | 'stop' };

export type FromConnection = { readonly id: number } & (
  | { readonly type: 'opened' }
  | { readonly type: 'command'; readonly json: string; readonly after?: SentToHost }
  | { readonly type: 'closed'; readonly dropped: boolean; readonly after?: SentToHost }
  | { readonly type: 'presence'; readonly seat: number; readonly connected: boolean }
  | { readonly type: 'state'; readonly wire: SdkWire; readonly backlog: number; readonly roundTripMs?: number }
);

export type FromSocket = { readonly id: number } & (
  | { readonly type: 'secured' | 'written' | 'ended' | 'released' }
  | { readonly type: 'data'; readonly data: Uint8Array }
);

export interface WorkerStatus {
  readonly offersWebRtc: boolean;
  /** Counted from the worker's start. */
  readonly sockets: SocketStats;
  readonly cpuSeconds: number;
  /** The share of the last moments in which it had work, and how late its timers ran. */
  readonly busy: number;
  readonly lateMs: number;
  readonly memoryBytes: number;
  /** These two are since its last status. */
  readonly refusals: readonly [cause: Cause, from: ClientAddress | undefined, count: number][];
  readonly spent: readonly Spent[];
}

export type FromWorker =
  | FromConnection
  | FromSocket
  | { readonly type: 'watch' | 'unwatch'; readonly world: number; readonly viewer: number; readonly epoch: number }
  /** A host has gone, and these were the last batches for it. */
  | { readonly type: 'lost'; readonly host: number; readonly batches: readonly CommandBatch[] }
  /** It came to the port that the worker shares with the text protocol, and is none of its links'. */
  | { readonly type: 'datagram'; readonly data: Uint8Array; readonly from: Address }
  | { readonly type: 'answer'; readonly asked: number; readonly value?: unknown; readonly failure?: Failure }
  | { readonly type: 'log'; readonly level: 'info' | 'warn' | 'error'; readonly text: string; readonly detail?: string }
  | { readonly type: 'status'; readonly status: WorkerStatus; readonly asked?: number };
