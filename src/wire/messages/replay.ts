import type { Schema } from '../../game/schema/schema.js';
import type { AccountInfo } from './lobby.js';

type Json = Readonly<Record<string, unknown>>;

/** A world whose play is kept. These times are milliseconds since 1970. */
export interface ReplayInfo {
  readonly world: number;
  readonly game: string;
  readonly startedAt: number;
  /** Absent while the world runs, as is `reason`. */
  readonly endedAt?: number;
  readonly reason?: string;
  /** The first ten who played, as they are named today. Deleted accounts are left out. */
  readonly players: readonly AccountInfo[];
}

export interface ReplayDetail extends ReplayInfo {
  /** The world's key. Only admins are told. */
  readonly key?: string;
  /** The first and last moment that is kept, in milliseconds of the world's own time. */
  readonly from: number;
  readonly to: number;
  readonly schema: Schema;
  readonly options: Json;
  readonly level: Json;
}

/** One moment of a world, with nothing hidden. Maps are objects here, and bytes are lists of numbers. */
export interface ReplayFrame {
  readonly time: number;
  /** In a lasting game, `world.now`. */
  readonly now?: number;
  readonly tick: number;
  readonly players: readonly {
    readonly player: number;
    readonly name: string;
    readonly team?: number;
    readonly party?: number;
    readonly note?: string;
  }[];
  /** Shaped like a seat's `state`: `globals`, and a list of rows for each table. */
  readonly state: Json;
  /** Those since the frame before. Those whose names start with `@` tell of mail and transfers. */
  readonly events: readonly { readonly name: string; readonly payload: Json }[];
}

export interface ReplayEvent {
  readonly time: number;
  readonly name: string;
  readonly payload: Json;
}

export const MAX_RECENT_EVENTS = 20;

/** What led up to a moment. */
export interface ReplayEvents {
  /** The last twenty, oldest first. */
  readonly events: readonly ReplayEvent[];
  /** How far back the server looked. Absent if that was to the start of the recording. */
  readonly since?: number;
}

export interface ReplayWindow {
  /** The first is the world as it stood at the time asked for. */
  readonly frames: readonly ReplayFrame[];
  /** In a lasting game, the level of these frames. */
  readonly level?: Json;
  /** The time to ask for next. Absent at the end of the recording. */
  readonly next?: number;
}
