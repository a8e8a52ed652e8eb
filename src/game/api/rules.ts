import type { Fields, Given, Player, Values } from '../schema/field.js';
import type { Adapter, TextMode } from './adapter.js';
import type { BotOf } from './bot.js';
import type { Definition, FieldsOf, NamesOf, PayloadOf } from './definition.js';
import type { FailedTransfer, ReturnedLetter, Sender } from './mail.js';
import type { PlayerInfo, PointOrRow, Resource, ServiceFields, TimerKey, WorldOf, WorldState } from './world.js';

/** Return this from an input's handler, or from `admit`, to turn the sender down. */
export interface Rejection {
  readonly reject: string;
}

/** What a rule returns: nothing. Plain `void` would let an `async` rule compile. */
type Done = void | false;

/** The part of the space that someone is sent. While `around` is absent, the view stays where it last was. */
export interface ViewArea {
  readonly around: PointOrRow | undefined;
  readonly width: number;
  readonly height: number;
}

/** A world's state under the code before an upgrade, as plain data. Rows keep their ids across the upgrade. */
export interface PreviousState {
  readonly version: number;
  readonly level: Readonly<Record<string, unknown>>;
  readonly globals: Readonly<Record<string, unknown>>;
  readonly tables: Readonly<Record<string, readonly (Readonly<Record<string, unknown>> & { readonly id: number })[]>>;
}

export type CallOutcome<Request, Result> = { readonly call: number; readonly request: Request } & (
  | { readonly ok: true; readonly result: Result }
  | { readonly ok: false; readonly error: string }
);

/** `{ [Key]: Handlers }`, which may be left out when there is nothing to handle. */
type Handling<Key extends string, Handlers> = keyof Handlers extends never
  ? { readonly [K in Key]?: Record<string, never> }
  : { readonly [K in Key]: Handlers };

type Options<D extends Definition> = Readonly<Values<FieldsOf<D, 'options'>>>;
/** In `ok ? {} : { reject }`, the compiler gives the first a `reject` that is undefined. */
type Admitted<F extends Fields> = Given<F> | ([keyof F] extends [never] ? { readonly reject?: undefined } : never);
type Eventually<Value> = Value | Promise<Value>;

/** The asynchronous side of a game. It never touches a world, and a replay never runs it. */
export interface Outside<D extends Definition> {
  /** Runs before anyone enters a world. `request` is whatever the client passed when it joined. */
  admit?(
    arrival: Pick<PlayerInfo, 'account' | 'name' | 'guest' | 'party'> & {
      readonly request: unknown;
      /** These three are the world's. */
      readonly id: number;
      readonly key: string | undefined;
      readonly options: Options<D>;
      /** A copy of what is stored for the account. */
      readonly saved: Values<FieldsOf<D, 'saved'>>;
    },
  ): Eventually<Admitted<FieldsOf<D, 'profile'>> | Rejection>;
  /** Makes a world's `level` before it starts. For a lasting world, it runs again at each reload and each waking. */
  load?(options: Options<D>): Eventually<Given<FieldsOf<D, 'level'>>>;
  readonly services?: {
    readonly [N in NamesOf<D, 'services'>]: (
      request: Values<ServiceFields<D, N, 'request'>>,
      call: { readonly idempotencyKey: string; readonly signal: AbortSignal },
    ) => Eventually<Given<ServiceFields<D, N, 'result'>>>;
  };
}

interface Lifecycle<D extends Definition> {
  start?(world: WorldOf<D>): Done;
  join?(world: WorldOf<D>, player: Player, profile: Values<FieldsOf<D, 'profile'>>): Done;
  /** The rows that the player still owns when this returns are removed. */
  leave?(world: WorldOf<D>, player: Player): Done;
  /** The player's connection is gone, and their seat is held. */
  away?(world: WorldOf<D>, player: Player): Done;
  back?(world: WorldOf<D>, player: Player): Done;
  /** A player has changed their name, or a guest has registered. `world.players.info` has the new name. */
  renamed?(world: WorldOf<D>, player: Player): Done;
  /** The server's code or an admin has changed the player's saved data. `world.saved` has the new values. */
  savedChanged?(world: WorldOf<D>, player: Player): Done;
  /** Runs once for each player before each `tick`, with the oldest of their buffered controls, if there are any. */
  step?(world: WorldOf<D>, player: Player, controls: Values<FieldsOf<D, 'controls'>> | undefined): Done;
  tick?(world: WorldOf<D>): Done;
  /** Without this, everyone is sent the whole space. A view saves bandwidth, and keeps no secret. */
  view?(world: WorldState<D>, player: Player): ViewArea;
  /** The view that all spectators share. Without this, it is the whole space. */
  spectatorView?(world: WorldState<D>): ViewArea;
  /** A letter of this world's was rejected, or its world has ended. */
  onReturned?(world: WorldOf<D>, letter: ReturnedLetter): Done;
  onTransferFailed?(world: WorldOf<D>, transfer: FailedTransfer): Done;
  /** Runs when a world moves to this code or to a new level, after fields were carried over by name. */
  upgrade?(world: WorldOf<D>, previous: PreviousState): Done;
  /**
   * Runs when an account's saved data is read, if it was stored under a lower `version` of the game or no longer fits.
   * Return the fields to change. The others carry over by name.
   */
  upgradeSaved?(old: Readonly<Record<string, unknown>>, version: number): Partial<Values<FieldsOf<D, 'saved'>>>;
  /** With `'end'`, an exception ends its world. It starts as `'undo'`: the step is undone, and the world lives on. */
  readonly onError?: 'undo' | 'end';
  readonly outside?: Outside<D>;
  readonly resources?: Readonly<Record<string, Resource<unknown, D>>>;
  readonly durability?: {
    /** How much play lies between two snapshots. */
    readonly snapshotMs?: number;
    /** Set to false for rules that cannot be deterministic. Their worlds recover from snapshots alone. */
    readonly journal?: boolean;
  };
  /**
   * Makes one bot, and returns the function that thinks for it. Keep its memory in the closure. It thinks at least
   * every 100 ms or, with longer ticks, after each. Without `tickMs`, it thinks about a second after it sees a change.
   */
  bot?(bot: BotOf<D>): () => Done;
  readonly text?: TextMode<D>;
  /** Adapters by WebSocket path. */
  readonly adapters?: Readonly<Record<string, Adapter<D>>>;
}

type InputHandlers<D extends Definition> = {
  readonly [N in NamesOf<D, 'inputs'>]: (
    world: WorldOf<D>,
    player: Player,
    payload: Values<PayloadOf<D, 'inputs', N>>,
  ) => Done | Rejection;
};

type TimerHandlers<D extends Definition> = {
  readonly [N in NamesOf<D, 'timers'>]: (
    world: WorldOf<D>,
    data: Values<PayloadOf<D, 'timers', N>>,
    key: TimerKey | undefined,
  ) => Done;
};

type ServerHandlers<D extends Definition> = {
  readonly [N in NamesOf<D, 'serverInputs'>]: (
    world: WorldOf<D>,
    payload: Values<PayloadOf<D, 'serverInputs', N>>,
    /** `from` is absent when the server sent it. */
    mail: { readonly from?: Sender },
  ) => Done | Rejection;
};

type ResultHandlers<D extends Definition> = {
  readonly [N in NamesOf<D, 'services'>]: (
    world: WorldOf<D>,
    outcome: CallOutcome<Values<ServiceFields<D, N, 'request'>>, Values<ServiceFields<D, N, 'result'>>>,
  ) => Done;
};

/** A game's rules. They are synchronous, do no I/O, and take time and randomness from the world. */
export type Rules<D extends Definition> = Lifecycle<D> &
  Handling<'on', InputHandlers<D>> &
  Handling<'onTimer', TimerHandlers<D>> &
  Handling<'onServer', ServerHandlers<D>> &
  Handling<'onResult', ResultHandlers<D>>;
