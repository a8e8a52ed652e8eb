import type { Schema } from '../../game/schema/schema.js';
import type { AccountInfo, WorldInfo } from './lobby.js';

// What the admin API answers. All of it is plain JSON, and its times are milliseconds since 1970.

export interface Ban {
  /** `account 7`, or an address or a range in its shortest form. A target has one ban at most. */
  readonly target: string;
  /** Absent when the target is an address. */
  readonly account?: { readonly id: number; readonly name: string };
  readonly reason: string;
  readonly by: string;
  readonly since: number;
  /** Absent if it lasts until it is lifted. */
  readonly until?: number;
}

/** Which part of a long list is wanted. */
export interface Paging {
  readonly search: string;
  readonly offset: number;
  readonly limit: number;
}

export interface Listed<Item> {
  /** How many match the search, on all pages. */
  readonly total: number;
  readonly items: readonly Item[];
}

/** How a session is connected. */
export interface WireReport {
  readonly wire: 'websocket' | 'udp' | 'webrtc' | 'text' | 'adapter';
  /** Absent until it has been measured, and on the text protocol. */
  readonly roundTripMs?: number;
}

export interface SessionReport extends Partial<WireReport> {
  /** `<node>:<session>`. */
  readonly id: string;
  /** What its node's log calls it. */
  readonly name: string;
  readonly address?: string;
  readonly account?: AccountInfo;
  /** The id of the account's party. */
  readonly party?: number;
  readonly game?: string;
  /** Absent in a practice world. */
  readonly world?: number;
  readonly spectating?: boolean;
}

/** The part of a process's sample that the admin page reads. Bytes and ticks count from the process's start. */
export interface NodeStats {
  /** By the process's own clock. */
  readonly atMs: number;
  readonly players: number;
  /** By game. */
  readonly worlds: Readonly<Record<string, number>>;
  /** By wire, as `bytes` is. */
  readonly sessions: Readonly<Record<string, number>>;
  readonly bytes: Readonly<Record<string, { readonly sent: number; readonly received: number }>>;
  readonly ticks: { readonly count: number; readonly totalMs: number };
  /** A mean over its datagram links, from 0 to 1. */
  readonly loss: number;
  /** Its socket workers, each with the share of the last moments in which it had work. A node of an older release has none. */
  readonly workers?: readonly { readonly clients: number; readonly busy: number }[];
  readonly workerRestarts?: number;
}

/** What one process says of itself. */
export interface NodeReport {
  readonly node: string;
  readonly role: string;
  readonly vitals: NodeStats;
  readonly sessions: Listed<SessionReport>;
}

export interface WorldSummary extends WorldInfo {
  readonly kind: string;
  /** The id of the account that started it, if one did. */
  readonly owner?: number;
  readonly node?: string;
  readonly lasting?: true;
  /** How many letters wait for it. Absent when none does. */
  readonly mail?: number;
  /** While it sleeps: when its calendar wakes it. */
  readonly wakeAt?: number;
}

/** One place at which one world's game has failed, however often. */
export interface FailureReport {
  readonly id: number;
  readonly world: number;
  readonly game: string;
  /** How the world stands now. One that is `paused` or has `crashed` can be resumed. */
  readonly state: 'running' | 'paused' | 'crashed' | 'ended';
  /** As the author writes it: `tick`, `on.buy`. */
  readonly rule: string;
  /** What came of it. `skipped` is for a view, a bot and the reading of saved data. */
  readonly outcome: 'undone' | 'skipped' | 'paused' | 'ended';
  /** These two are of the last time. */
  readonly message: string;
  readonly stack: string;
  readonly count: number;
  readonly first: number;
  readonly last: number;
}

/** The first rows of a world's tables, with nothing hidden. */
export interface Inspection {
  readonly schema: Schema;
  readonly time: number;
  readonly now: number;
  readonly tick: number;
  /** Those that wait for the other world's answer. */
  readonly transfers: Listed<Readonly<Record<string, unknown>>>;
  readonly players: Listed<Readonly<Record<string, unknown>>>;
  readonly timers: Listed<Readonly<Record<string, unknown>>>;
  /** By name. `globals` has one row. */
  readonly tables: Readonly<Record<string, Listed<Readonly<Record<string, unknown>>>>>;
}
