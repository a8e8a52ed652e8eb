import type { ReplayDetail, ReplayFrame } from 'tickwell/client';

export type Schema = ReplayDetail['schema'];
export type Table = Schema['tables'][number];
export type Field = Table['fields'][string];
export type Fields = Table['fields'];
export type Row = Readonly<Record<string, unknown>>;
export type AnyState = ReplayFrame['state'];

/** The globals count as a table of one row. */
export const rowsOf = (state: AnyState, { name }: Table): readonly Row[] => [(state[name] ?? []) as Row | Row[]].flat();

/** The names of a table's fields by what they mean to the engine. */
export function rolesOf({ fields }: Table): Partial<Record<NonNullable<Table['fields'][string]['role']>, string>> {
  return Object.fromEntries(Object.entries(fields).flatMap(([name, { role }]) => (role ? [[role, name]] : [])));
}
