import type { Fields, TableDefinition } from '../schema/field.js';
import type { Entry, QueueConfig, Ranking, Schema, Seats } from '../schema/schema.js';

export type FieldsByName = Readonly<Record<string, Fields>>;

/** What `defineGame` takes. Browsers may import it, so it holds no secret. */
export interface Definition {
  /** Lower-case letters, digits and `-`. Commands and URLs name the game by it. */
  readonly id: string;
  readonly name: string;
  readonly description?: string;
  /** A number of your own, which `upgrade` and `upgradeSaved` are told. It starts at 1. */
  readonly version?: number;
  /** The length of a tick. Without it a world runs only on inputs and timers. */
  readonly tickMs?: number;
  /** `overflow` starts as `'refuse'`, and `holdMs` as 30 seconds. */
  readonly seats: Pick<Seats, 'max'> & Partial<Seats>;
  /**
   * Gives the game a queue. `size` starts as the sum of `teams`, `minSize` as `size`, `fillMs` as 30 seconds,
   * `ratingGap` as 100, and `widenPerSecond` as 25.
   */
  readonly queue?: (Pick<QueueConfig, 'size'> | Required<Pick<QueueConfig, 'teams'>>) & Partial<QueueConfig>;
  /** Its worlds end only when the rules, an admin or the server's own code end them. They sleep while nobody is connected. */
  readonly lasting?: boolean;
  /** With `false`, a lasting world stays awake with nobody in it. */
  readonly sleep?: boolean;
  /** Which worlds clients may enter and make. It starts as `'open'`. */
  readonly entry?: Entry;
  /** The worlds that the server makes as it starts, by key. */
  readonly worlds?: Readonly<Record<string, { readonly options?: Readonly<Record<string, unknown>> }>>;
  /** How the results of `world.score` rank accounts. It starts as `'highest'`. */
  readonly leaderboard?: Ranking;
  /** A replay shows all that was hidden. With `'public'`, anyone may watch an ended world's; otherwise only admins. */
  readonly replays?: 'admins' | 'public';
  /** The box that is indexed for queries and views. `x` and `y` are its lowest corner. */
  readonly space?: {
    readonly x?: number;
    readonly y?: number;
    readonly width: number;
    readonly height: number;
    readonly region?: number;
  };
  readonly globals?: Fields;
  readonly tables?: Readonly<Record<string, TableDefinition>>;
  /** One-off inputs, each with a handler under `on`. */
  readonly inputs?: FieldsByName;
  /** The per-tick input, which `step` handles. */
  readonly controls?: Fields;
  /** The tables that `world.asSeenBy` can look back in. */
  readonly lagCompensation?: readonly string[];
  readonly events?: FieldsByName;
  /** Kinds of timer and the data that each carries, each with a handler under `onTimer`. */
  readonly timers?: FieldsByName;
  /** Settings of one world, chosen when it starts. Each needs a default. */
  readonly options?: Fields;
  /** Data that never changes in a world. `outside.load` makes it, and each client is sent it once. */
  readonly level?: Fields;
  /** What `outside.admit`, or a transfer, hands to `join`. */
  readonly profile?: Fields;
  /** Data that is kept for each account between worlds. Its player can read all but the fields visible to `'nobody'`. */
  readonly saved?: Fields;
  /** Games that give the same name here share one record of saved data. It starts as the game's id. */
  readonly savedAs?: string;
  /** Inputs that only the server and other worlds can send, each with a handler under `onServer`. */
  readonly serverInputs?: FieldsByName;
  /** What `world.call` can reach. */
  readonly services?: Readonly<Record<string, { readonly request: Fields; readonly result: Fields }>>;
}

type Nothing = Record<never, never>;

/** One part of a definition, or no fields at all where the definition leaves it out. */
export type Part<D extends Definition, K extends keyof Definition> = K extends keyof D
  ? [D[K]] extends [undefined]
    ? Nothing
    : NonNullable<D[K]>
  : Nothing;

/** The fields of a part that is a set of fields. */
export type FieldsOf<D extends Definition, K extends keyof Definition> = Extract<Part<D, K>, Fields>;

/** The names in a part that names several things. The template makes an error list them, and not the definition. */
export type NamesOf<D extends Definition, K extends keyof Definition> = `${keyof Part<D, K> & string}`;

/** The fields of one input, event or timer. */
export type PayloadOf<D extends Definition, K extends keyof Definition, N> = Extract<
  Part<D, K>[N & keyof Part<D, K>],
  Fields
>;

export type TableOf<D extends Definition, N> = Extract<Part<D, 'tables'>[N & keyof Part<D, 'tables'>], TableDefinition>;

/** A game's schema with its types. Clients import this. */
export interface Game<D extends Definition = Definition> {
  /** For the compiler only. */
  readonly types?: D;
  readonly id: string;
  readonly schema: Schema;
}
