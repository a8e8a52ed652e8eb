import type { Fields, Values } from '../schema/field.js';
import type { Definition, FieldsOf, NamesOf, TableOf } from './definition.js';

type KeysSeenBy<F extends Fields, Who> = { [K in keyof F]: F[K]['types']['seen'] extends Who ? K : never }[keyof F];

/** The fields as a client holds them: those seen by `Sure` are present, and other secrets may be. */
type SeenFields<F extends Fields, Sure> = Readonly<
  Pick<Values<F>, KeysSeenBy<F, Sure>> & Partial<Omit<Values<F>, KeysSeenBy<F, Sure | 'nobody'>>>
>;

/** The tables of which a client may see a row. */
export type SeenTables<D extends Definition> = {
  [N in NamesOf<D, 'tables'>]: TableOf<D, N>['seenBy'] extends 'nobody' ? never : N;
}[NamesOf<D, 'tables'>];

export type SeenRow<D extends Definition, N, Sure = 'all'> = SeenFields<TableOf<D, N>['fields'], Sure> & {
  readonly id: number;
};

/** What one viewer may see of a world: `globals`, and the rows of each table in no set order. */
export type StateOf<D extends Definition> = { readonly globals: SeenFields<FieldsOf<D, 'globals'>, 'all'> } & {
  readonly [N in SeenTables<D>]: readonly SeenRow<D, N>[];
};

/** A player's own rows, whose owner-only fields are always present. */
export type OwnRows<D extends Definition> = {
  readonly [N in SeenTables<D>]: readonly SeenRow<D, N, 'all' | 'owner'>[];
};

/** What became of a one-off input. */
export type InputResult = { readonly ok: true } | { readonly ok: false; readonly reason: string };
