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
}

export interface QueueConfig {
  /** How many players make a match. */
  readonly size: number;
  /** How few will do for someone who has waited `fillMs`. */
  readonly minSize: number;
  readonly fillMs: number;
  /** How far apart the ratings in a match may be at first, and how much further with each second of waiting. */
  readonly ratingGap: number;
  readonly widenPerSecond: number;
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
  readonly serverInputs: Payloads;
  readonly services: Readonly<Record<string, { readonly request: FieldSpecs; readonly result: FieldSpecs }>>;
}
