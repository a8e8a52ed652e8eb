import type * as tickwell from '../../dist/game/index.js';

// The types that reference.test.ts reads, for a game that has every part. Where an author would choose a name, as for
// an input or a table, these have an index signature.

export type Definition = Required<Parameters<typeof tickwell.defineGame>[0]>;
export type Defined = ReturnType<typeof tickwell.defineGame<Definition>>;
export type Rules = Parameters<Defined['rules']>[0];
export type World = tickwell.World<Defined>;
export type Row = tickwell.Row<Defined, string>;
export type State = tickwell.State<Defined>;
export type Resource = tickwell.Resource<Defined, unknown>;
export type FieldTypes = typeof tickwell.t;
export type Field = ReturnType<FieldTypes['int']>;
export type Table = ReturnType<FieldTypes['table']>;
