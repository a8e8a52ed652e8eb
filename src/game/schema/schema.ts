import type { FieldSpecs } from './field.js';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A box by its lowest corner and its size. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export interface Space extends Box {
  /** The side of the squares that views are rounded out to. */
  readonly region: number;
}

export interface Seats {
  readonly max: number;
  /** What happens to someone who finds every seat taken. */
  readonly overflow: 'refuse' | 'spectate';
  /** How long a seat is held for a player whose connection dropped. */
  readonly holdMs: number;
  /** After this long with no sign of life, a player is away, though their connection has yet to be given up. */
  readonly silenceMs?: number;
  /** While a world has fewer players than this, the game's `bot` makes up the number. */
  readonly bots?: number;
  /** A seat stays the account's until they leave, however long they are away. */
  readonly keep?: boolean;
}

/** `'open'`: clients enter any world, and make new ones. `'listed'`: only those of `worlds`. `'server'`: only by a transfer. */
export type Entry = 'open' | 'listed' | 'server';

export interface QueueConfig {
  /** How many players make a match. */
  readonly size: number;
  /** How few will do for someone who has waited `fillMs`. */
  readonly minSize: number;
  readonly fillMs: number;
  /** How far apart the ratings in a match may be at first, and how much further with each second of waiting. */
  readonly ratingGap: number;
  readonly widenPerSecond: number;
  /** The size of each team. A party is put on one. */
  readonly teams?: readonly number[];
}

/** Which of an account's scores ranks it: its highest, its lowest, or the total of all. */
export type Ranking = 'highest' | 'lowest' | 'total';

export interface TableSchema {
  readonly name: string;
  readonly fields: FieldSpecs;
  readonly visibleTo: string;
}

export type Payloads = Readonly<Record<string, FieldSpecs>>;

/** The name of the table, always the first, whose one row is `world.globals`. */
export const GLOBALS = 'globals';

/** A game's shape as JSON: all that a gateway or a client knows of it. */
export interface Schema {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  readonly version: number;
  readonly tickMs?: number;
  readonly seats: Seats;
  readonly queue?: QueueConfig;
  readonly lasting?: boolean;
  readonly sleep?: boolean;
  readonly entry?: Entry;
  /** The options of the worlds that the server makes as it starts, by key. */
  readonly worlds?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  readonly leaderboard?: Ranking;
  readonly replays?: 'admins' | 'public';
  readonly space?: Space;
  readonly tables: readonly TableSchema[];
  readonly inputs: Payloads;
  readonly controls?: FieldSpecs;
  /** The tables whose last half second is kept. */
  readonly lagCompensation: readonly string[];
  readonly events: Payloads;
  readonly timers: Payloads;
  readonly options: FieldSpecs;
  readonly level?: FieldSpecs;
  readonly profile: FieldSpecs;
  readonly saved?: FieldSpecs;
  readonly savedAs?: string;
  readonly serverInputs: Payloads;
  readonly services: Readonly<Record<string, { readonly request: FieldSpecs; readonly result: FieldSpecs }>>;
}

/** The name under which a game's saved data is stored. */
export const savedName = ({ savedAs, id }: Schema): string => savedAs ?? id;

/** Whether a key is one of those under a game's `worlds`. */
export const isListedKey = ({ worlds = {} }: Schema, key: string | null | undefined): key is string =>
  typeof key === 'string' && Object.hasOwn(worlds, key);
