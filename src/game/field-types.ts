import {
  type Audience,
  Field,
  type Fields,
  type Player,
  type Role,
  specsOf,
  TableDefinition,
  type ValueOf,
  type Values,
} from './field.js';

type Plain<Value> = Field<Value, 'all', false>;

const measure =
  (role: Role, min?: number) =>
  (step = 0.01): Plain<number> =>
    new Field({ kind: 'number', step, role, min });

/** The types that a schema is made of. A `step` rounds only what is sent: rules keep the exact value. */
export const t = {
  /** A finite number. Without a `step` it is sent exactly, in 64 bits. */
  number: (range: { min?: number; max?: number; step?: number } = {}): Plain<number> =>
    new Field({ ...range, kind: 'number' }),
  /** A whole number. */
  int: (range: { min?: number; max?: number } = {}): Plain<number> =>
    new Field({ ...range, kind: 'number', step: 1, integer: true }),
  /** The row's place on the first axis of the space, sent to the nearest `step`. */
  x: measure('x'),
  /** The row's place on the second axis of the space, sent to the nearest `step`. */
  y: measure('y'),
  /** Gives the row the extent of a circle, which views and queries honour. */
  radius: measure('radius', 0),
  /** With `height`, gives the row the extent of a box centred on its position. */
  width: measure('width', 0),
  height: measure('height', 0),
  /** Radians. Clients get the nearest of `steps` directions, from -π up to π. */
  angle: (steps = 4096): Plain<number> => new Field({ kind: 'angle', steps }),
  boolean: (): Plain<boolean> => new Field({ kind: 'boolean' }),
  /** Text of at most `max` characters (code points). */
  string: (max = 256): Plain<string> => new Field({ kind: 'string', max }),
  bytes: (max = 4096): Plain<Uint8Array> => new Field({ kind: 'bytes', max }),
  enum: <const Names extends readonly [string, ...string[]]>(...values: Names): Plain<Names[number]> =>
    new Field({ kind: 'enum', values }),
  player: (): Plain<Player> => new Field({ kind: 'player' }),
  /** The player whose row this is. If they may see the row, it is always in their view. It is removed when they leave. */
  owner: (): Plain<Player> => new Field({ kind: 'player', role: 'owner' }),
  /** The `id` of a row in `table`. `get` finds the row, or nothing once it is gone. */
  ref: (table: string): Plain<number> => new Field({ kind: 'ref', table }),
  /** Who may see the fields or rows that name this field in `visibleTo`. It starts as `'nobody'`, and is never sent. */
  audience: (): Field<Audience, 'nobody', true> =>
    new Field({ kind: 'audience', visibleTo: 'nobody', default: 'nobody' }),
  optional: <F extends Field>(field: F): Field<ValueOf<F> | undefined, F['types']['seen'], true> => {
    const { role, unique, visibleTo, default: given, ...of } = field.spec;
    return new Field({ kind: 'optional', of, role, unique, visibleTo, default: given });
  },
  list: <F extends Field>(item: F, max = 4096): Plain<ValueOf<F>[]> => new Field({ kind: 'list', of: item.spec, max }),
  map: <K extends Field<string | number>, F extends Field>(
    key: K,
    value: F,
    max = 4096,
  ): Plain<Map<ValueOf<K>, ValueOf<F>>> => new Field({ kind: 'map', keys: key.spec, of: value.spec, max }),
  record: <F extends Fields>(fields: F): Plain<Values<F>> => new Field({ kind: 'record', fields: specsOf(fields) }),
  table: <F extends Fields>(fields: F): TableDefinition<F, 'all'> => new TableDefinition(fields, 'all'),
};
