import type { Given, OrNothing, Player, Values } from '../schema/field.js';
import type { Definition, FieldsOf, Game, NamesOf, PayloadOf } from './definition.js';

/** The world that posted a letter. */
export interface Sender {
  readonly game: string;
  readonly id: number;
  readonly key?: string;
}

/** A world as a letter or a transfer named it: by its key, by its id, or by neither for a new one. */
export interface Address {
  readonly game: string;
  readonly key?: string;
  readonly id?: number;
}

/** A letter that did not take effect. */
export interface ReturnedLetter {
  readonly to: Address;
  readonly name: string;
  readonly payload: Readonly<Record<string, unknown>>;
  readonly reason: string;
  /** Whether it was this input of this game. If so, `payload` has that input's type. */
  is<To extends Definition, N extends NamesOf<To, 'serverInputs'>>(
    game: Game<To>,
    name: N,
  ): this is { readonly payload: Values<PayloadOf<To, 'serverInputs', N>> };
}

/** Where a transfer leads. Without a `key` or an `id`, that is a new private world. */
export interface Destination<To extends Definition> {
  readonly key?: string;
  readonly id?: number;
  /** For a world that has to be made. */
  readonly options?: OrNothing<Partial<Values<FieldsOf<To, 'options'>>>>;
  /** What its `join` gets: the same for all the players, or a function that gives each one's. */
  readonly profile?: Given<FieldsOf<To, 'profile'>> | ((player: Player) => Given<FieldsOf<To, 'profile'>>);
}

export interface FailedTransfer {
  /** Those of its players who are in this world. */
  readonly players: readonly Player[];
  readonly to: Address;
  readonly reason: string;
}
