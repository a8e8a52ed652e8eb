import type { Schema } from '../game/schema.js';

/** Raised when a client of an older version could no longer follow the server. */
export const PROTOCOL_VERSION = 1;

/** The WebSocket path of the SDK. */
export const SDK_PATH = '/ws';

export interface AccountInfo {
  readonly id: number;
  readonly name: string;
  readonly guest: boolean;
}

export interface GameInfo {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly seats: number;
  /** The path of the game's page on the server, if it has one. */
  readonly page?: string;
}

export interface WorldInfo {
  readonly id: number;
  readonly game: string;
  /** People with a seat. The server's bots are counted in `bots`. */
  readonly players: number;
  readonly bots: number;
  readonly spectators: number;
  readonly seats: number;
  readonly phase: string;
  readonly open: boolean;
  readonly options: Readonly<Record<string, unknown>>;
  /** False while the server cannot write the world's journal. */
  readonly durable: boolean;
}

export interface Identity {
  readonly account: AccountInfo;
  readonly token: string;
}

/** Where and how to open a link over UDP. The keys are in base64, each named for the end that sends with it. */
export interface UdpGrant {
  /** Absent when it is the host that the WebSocket went to. */
  readonly address?: string;
  readonly port: number;
  /** The IP version that the server listens on, if only one. */
  readonly family?: 4 | 6;
  readonly link: number;
  readonly clientKey: string;
  readonly serverKey: string;
}

/** Each command of the SDK's channel: what it takes, and what it answers. */
export interface Commands {
  hello: [{ protocol: number; token?: string; unlessInUse?: boolean }, { account?: AccountInfo; inUse?: boolean }];
  guest: [object, Identity];
  signIn: [{ name: string; password: string }, Identity];
  register: [{ name: string; password: string }, Identity];
  games: [object, GameInfo[]];
  worlds: [object, WorldInfo[]];
  run: [{ game: string; options?: object }, WorldInfo];
  kill: [{ world: number }, null];
  join: [{ world: number; game?: string; spectate?: boolean; resume?: boolean; request?: unknown }, { seat: number }];
  play: [{ game: string; options?: object; request?: unknown }, { seat: number }];
  leave: [object, null];
  ping: [object, null];
  udp: [object, UdpGrant];
  webrtc: [{ offer: string }, { answer: string }];
}

export interface Failure {
  readonly code: string;
  readonly message: string;
}

/** Sent before a seat's first frame, and again when its player, epoch or schema changes. */
export interface SeatedNotice {
  readonly type: 'seated';
  readonly seat: number;
  readonly world: number;
  readonly epoch: number;
  /** Absent for a spectator. */
  readonly player?: number;
  readonly schema: Schema;
  readonly options: Readonly<Record<string, unknown>>;
}

/** The JSON messages that a server sends. */
export type ServerMessage =
  | { readonly type: 'reply'; readonly id: number; readonly result: unknown }
  | { readonly type: 'failure'; readonly id: number; readonly failure: Failure }
  | SeatedNotice
  /** A one-off input was not passed to the world. */
  | { readonly type: 'dropped'; readonly seat: number; readonly id: number; readonly reason: string }
  | { readonly type: 'unseated'; readonly seat: number; readonly why: Failure };

/** Close codes, of a WebSocket and of a link. After any but `refused`, a client may come back. */
export const Close = {
  normal: 1000,
  abrupt: 1006,
  refused: 1008,
  restarting: 1012,
  tooSlow: 4000,
  broken: 4001,
} as const;

/** Whether a connection that closed with this code has left. For any other, the player's seat is held. */
export function isDeliberate(code: number): boolean {
  return code !== Close.abrupt && code !== Close.tooSlow && code !== Close.broken;
}
