import type { Given, PayloadArguments, Player, Values } from '../schema/field.js';
import type { Definition, FieldsOf, NamesOf, PayloadOf } from './definition.js';
import type { InputResult, StateOf } from './view.js';

/** One client that speaks a game's own format. It knows only what its player may see. */
export interface AdapterClient<D extends Definition, Data> {
  /** Absent while the client spectates. When it gets a seat, it is opened anew. */
  readonly player: Player | undefined;
  /** A copy of what the client may see now, with exact numbers, oldest row first. */
  view(): StateOf<D>;
  /** Applies an input as this client's player. A payload that does not fit is rejected, not thrown. */
  send<N extends NamesOf<D, 'inputs'>>(name: N, ...payload: PayloadArguments<PayloadOf<D, 'inputs', N>>): InputResult;
  /** Sets the controls for the player's next `step`, in place of any that are still waiting. */
  control(controls: Given<FieldsOf<D, 'controls'>>): InputResult;
  /** Sends the client one message, or one datagram of at most 65,507 bytes. */
  write(data: Data): void;
  /** Writes a line about this client in the server's log: at most 20 at once, and then one a second. */
  log(message: string): void;
}

/** What a handler returns is not used. Plain `void` would let an `async` one compile. */
type Handled = void | false | InputResult;

export interface AdapterHandlers<D extends Definition, Data> {
  receive(data: Data): Handled;
  /** Runs after each tick or, without `tickMs`, after each change to what the client sees. */
  update?(): Handled;
  events?: { [N in NamesOf<D, 'events'>]?: (payload: Values<PayloadOf<D, 'events', N>>) => Handled };
  /** Runs when the client leaves the world: the place for a farewell. A kick, an end or a kill gives its reason. */
  close?(reason: string | undefined): Handled;
}

/** Plays a game in text datagrams, for `nc -u`. */
export interface TextMode<D extends Definition> {
  /** Removes a player who has sent a datagram and is then silent for longer than this. */
  readonly idleMs?: number;
  /** Runs once for each client, and again after a recovery or reload. Keep the client's own state in the closure. */
  open(client: AdapterClient<D, string>): AdapterHandlers<D, string>;
}

/** Serves a game in a foreign format on a WebSocket path. Strings are text messages, and bytes are binary ones. */
export interface Adapter<D extends Definition> {
  open(client: AdapterClient<D, string | Uint8Array>): AdapterHandlers<D, string | Uint8Array>;
  /** Makes one message for all the path's clients from what a spectator sees, whenever `update` would run. */
  broadcast?(view: StateOf<D>): string | Uint8Array;
}
