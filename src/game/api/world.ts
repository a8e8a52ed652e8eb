import type { Audience, Fields, Given, OrNothing, PayloadArguments, Player, Values } from '../schema/field.js';
import type { Box, Point } from '../schema/schema.js';
import type { Definition, FieldsOf, Game, NamesOf, Part, PayloadOf, TableOf } from './definition.js';
import type { Destination } from './mail.js';

/** A row. Assign to its fields to change it. It is no plain object: spreading it copies nothing. */
export type Row<F extends Fields> = Values<F> & { readonly id: number };

/** A point, or a row that has a position. */
export type PointOrRow = Point | { readonly id: number };

/**
 * Rows, oldest first. A loop may add and remove rows: it skips those removed, and does not reach those added.
 * Queries see every move made so far, honour extents, count touching as a hit, and return a list of their own.
 */
export interface Table<F extends Fields> extends Iterable<Row<F>> {
  readonly size: number;
  add(values: Given<F>): Row<F>;
  /** Removes the row, if it is still there. Its fields stay readable. */
  remove(row: Row<F>): void;
  clear(): void;
  has(row: Row<F>): boolean;
  get(id: number | undefined): Row<F> | undefined;
  /** The row whose `.key()` field holds this value. */
  byKey(key: string | number): Row<F> | undefined;
  ownedBy(player: Player): Row<F>[];
  /** The rows that touch a circle, oldest first. */
  near(centre: PointOrRow, radius: number): Row<F>[];
  /** The rows that touch a box, oldest first. */
  within(box: Box): Row<F>[];
  /** The rows that a circle of `radius` touches on its way along a segment, first hit first. */
  along(from: PointOrRow, to: PointOrRow, radius?: number): { row: Row<F>; distance: number }[];
}

/** A row as it was. `world.tables.….get(past.id)` gives the live row, if it is still there. */
export type PastRow<F extends Fields> = Readonly<Row<F>>;

/** A table as a player saw it. Its queries are those of a live table, but each looks at every row. */
export interface PastTable<F extends Fields> extends Iterable<PastRow<F>> {
  readonly size: number;
  get(id: number | undefined): PastRow<F> | undefined;
  near(centre: PointOrRow, radius: number): PastRow<F>[];
  within(box: Box): PastRow<F>[];
  along(from: PointOrRow, to: PointOrRow, radius?: number): { row: PastRow<F>; distance: number }[];
}

type Compensated<D extends Definition> =
  Part<D, 'lagCompensation'> extends readonly (infer Name extends string)[] ? Name : never;

/** Cryptographic randomness from the world's secret seed. */
export interface Random {
  /** From `min` up to, but not including, `max`. From 0 to 1 when neither is given. */
  float(...range: [] | [min: number, max: number]): number;
  /** A whole number from `min` to `max`, both included. */
  int(min: number, max: number): number;
  pick<Item>(items: readonly Item[]): Item;
  /** A shuffled copy. */
  shuffle<Item>(items: Iterable<Item>): Item[];
}

export interface PlayerInfo {
  readonly account: number;
  readonly name: string;
  readonly guest: boolean;
  /** True for a bot that the server seated. Its `account` is -1, and nothing is stored for it. */
  readonly bot: boolean;
  /** False while the seat is held for a player who is away. */
  readonly connected: boolean;
  /** The player's place in `queue.teams`, from 0, if the queue made this match. */
  readonly team?: number;
  /** The same number for all who are in one party now. */
  readonly party?: number;
  /** Present from `world.transfer` until the transfer fails, or the player's `leave` has run. */
  readonly transferring?: true;
  /** Present in the `join` and `onTransferFailed` of a player who had left by a transfer, and was sent back. */
  readonly sentBack?: true;
}

/** The seated players, in the order that they joined. */
export interface Players extends Iterable<Player> {
  readonly size: number;
  has(player: Player): boolean;
  info(player: Player): PlayerInfo;
  /** The player whom an account has here, if any. Letters name accounts, since players differ from world to world. */
  byAccount(account: number): Player | undefined;
}

/** Named sets of players, such as teams. A group's name can stand in an audience. */
export interface Groups {
  add(group: string, player: Player): void;
  remove(group: string, player: Player): void;
  has(group: string, player: Player): boolean;
  members(group: string): Player[];
}

export type TimerKey = string | number;

/** Timers are data in the world, so they survive a restart. Setting one again under the same key replaces it. */
export interface Timers<D extends Definition> {
  set<N extends NamesOf<D, 'timers'>>(
    name: N,
    /** `afterMs` goes by the world's `time`, and `at` by the calendar, like `now`. */
    when: ({ afterMs: number; at?: never } | { at: number; afterMs?: never }) & { key?: TimerKey },
    ...data: PayloadArguments<PayloadOf<D, 'timers', N>>
  ): void;
  clear(name: NamesOf<D, 'timers'>, key?: TimerKey): void;
  /** The milliseconds left, or `undefined` when no such timer is set. */
  remaining(name: NamesOf<D, 'timers'>, key?: TimerKey): number | undefined;
}

export type NoteData = Readonly<Record<string, string | number | boolean | undefined>>;

/** What the lobby shows of a world. */
export interface Listing {
  readonly phase: string;
  /** While false, nobody is given a seat. */
  readonly open: boolean;
}

/** State that lives outside the tables, such as a physics engine. `load` must rebuild exactly what `save` saw. */
export interface Resource<Value, D extends Definition = Definition> {
  create(world: WorldState<D>): Value;
  save(value: Value): Uint8Array;
  load(bytes: Uint8Array, world: WorldState<D>): Value;
  dispose?(value: Value): void;
}

export type ServiceFields<D extends Definition, N, Side extends 'request' | 'result'> =
  Part<D, 'services'> extends Record<N & string, Record<Side, infer F extends Fields>> ? F : never;

/** The part of a world that holds its state. */
export interface WorldState<D extends Definition> {
  readonly id: number;
  /** The name that the world has within its game, if it has one. */
  readonly key: string | undefined;
  /** The code that `session.join` takes to enter this world. */
  readonly invite: string;
  /** Whether the game's queue has made this world. No client can pretend that, as it could with an option. */
  readonly matched: boolean;
  /** Unix time in milliseconds. It goes on while the world sleeps or the server is down, and never goes back. */
  readonly now: number;
  /** Milliseconds of play since the world began. It stands still while the world sleeps or the server is down. */
  readonly time: number;
  /** Ticks so far. Without `tickMs`, the number of joins, leaves, inputs and timers so far. */
  readonly tick: number;
  readonly globals: Values<FieldsOf<D, 'globals'>>;
  readonly tables: { readonly [N in NamesOf<D, 'tables'>]: Table<TableOf<D, N>['fields']> };
  readonly options: Readonly<Values<FieldsOf<D, 'options'>>>;
  readonly level: Readonly<Values<FieldsOf<D, 'level'>>>;
  readonly players: Players;
  readonly groups: Groups;
}

export interface WorldActions<D extends Definition> {
  readonly random: Random;
  readonly timers: Timers<D>;
  readonly listing: Listing;
  setListing(listing: Partial<Listing>): void;
  /** Replaces `seats.bots` for this world: bots make up its players to this number. They come and go after the step. */
  setBots(fill: number): void;
  /** Sends an event to everyone, or only `to` an audience, or only to those who see the place `at`. */
  emit<N extends NamesOf<D, 'events'>>(
    name: N,
    payload: Given<PayloadOf<D, 'events', N>>,
    target?: { to?: Audience; at?: PointOrRow },
  ): void;
  /** The tables under `lagCompensation` as the player drew them when they sent their latest input, up to 500 ms back. */
  asSeenBy(player: Player): {
    readonly time: number;
    readonly tables: { readonly [N in Compensated<D>]: PastTable<TableOf<D, N>['fields']> };
  };
  /** Unseats a player when the running rule returns. The reason is cut to 200 characters. */
  kick(player: Player, reason?: string): void;
  /** Stores one result for the player's account. */
  score(player: Player, points: number): void;
  /**
   * Reports a result, which moves the players' ratings in this game. Give them best first, with those who tied in a
   * list of their own: `rate([winner, loser])`, or `rate([[one, other]])` for a draw. It may be called in `leave`.
   */
  rate(ranking: readonly (Player | readonly Player[])[]): void;
  /** A copy of what is kept for the player's account in this game. */
  saved(player: Player): Values<FieldsOf<D, 'saved'>>;
  save(player: Player, data: OrNothing<Partial<Values<FieldsOf<D, 'saved'>>>>): void;
  /**
   * Calls a service at least once. The outcome comes to `onResult`, with the number returned here. This world's calls
   * to one service under one `key` share their idempotency key, so a call that failed can safely be made again.
   */
  call<N extends NamesOf<D, 'services'>>(
    name: N,
    request: Given<ServiceFields<D, N, 'request'>>,
    options?: { key?: string | number },
  ): number;
  /** Sends one of a game's `serverInputs` to the world with this key or id. It takes effect once, or comes to `onReturned`. */
  post<To extends Definition, N extends NamesOf<To, 'serverInputs'>>(
    game: Game<To>,
    world: string | number,
    name: N,
    ...payload: PayloadArguments<PayloadOf<To, 'serverInputs', N>>
  ): void;
  /**
   * Moves players to another world: all of them or, with a call of `onTransferFailed`, none. They play on here until
   * that world has seats for them. Returns false, and does nothing, if one of them is `transferring` already.
   */
  transfer<To extends Definition>(
    players: Player | Iterable<Player>,
    game: Game<To>,
    to?: Destination<NoInfer<To>>,
  ): boolean;
  /**
   * Sets what `session.myWorlds` says of a kept seat, such as `'Your move'`. It is cut to 200 characters. `data` is for
   * a page that sorts or draws the list, and takes up to 500 characters as JSON.
   */
  setNote(player: Player, note: string, data?: NoteData): void;
  /** This world's value of a resource that the rules list under `resources`. */
  resource<Value>(resource: Resource<Value, D>): Value;
  /** Ends the world when the running rule returns. The reason is cut to 200 characters. */
  end(reason?: string): void;
}

export type WorldOf<D extends Definition> = WorldState<D> & WorldActions<D>;
