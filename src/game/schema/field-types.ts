import { isBraced } from '../checks/mistakes.js';
import {
  type Audience,
  Field,
  type Fields,
  type Player,
  type Role,
  specOf,
  specsOf,
  TableDefinition,
  type ValueOf,
  type Values,
  withMistake,
} from './field.js';
import type { Quaternion, Vector3 } from './spatial.js';

type Plain<Value> = Field<Value, 'all', false>;

const IDENTITY: Quaternion = { x: 0, y: 0, z: 0, w: 1 };

const measure =
  (role: Role, min?: number) =>
  (step = 0.01): Plain<number> =>
    new Field({ kind: 'number', step, role, min });

const makers = {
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
  /** `{ x, y, z }`, each between `min` and `max`, and sent to the nearest `step`, which is 0.01 unless given. */
  vector3: (range: { min?: number; max?: number; step?: number } = {}): Plain<Vector3> =>
    new Field({ ...range, kind: 'vector3', step: range.step ?? 0.01 }),
  /** A rotation, as `{ x, y, z, w }` of length 1. It starts as the identity. With 12 `bits`, clients get it to 0.05°. */
  quaternion: (bits = 12): Field<Quaternion, 'all', true> => new Field({ kind: 'quaternion', bits, default: IDENTITY }),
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
    const { role, unique, visibleTo, default: given, ...of } = specOf(field);
    return new Field({
      kind: 'optional',
      of,
      role,
      unique,
      visibleTo,
      default: given === IDENTITY ? undefined : given,
    });
  },
  list: <F extends Field>(item: F, max = 4096): Plain<ValueOf<F>[]> =>
    new Field({ kind: 'list', of: specOf(item), max }),
  map: <K extends Field<string | number>, F extends Field>(
    key: K,
    value: F,
    max = 4096,
  ): Plain<Map<ValueOf<K>, ValueOf<F>>> => new Field({ kind: 'map', keys: specOf(key), of: specOf(value), max }),
  record: <F extends Fields>(fields: F): Plain<Values<F>> => new Field({ kind: 'record', fields: specsOf(fields) }),
  table: <F extends Fields>(fields: F): TableDefinition<F, 'all'> => new TableDefinition(fields, 'all'),
};

type Usage = readonly [example: string, fits: (...given: unknown[]) => boolean];

const upTo =
  (count: number) =>
  (...given: unknown[]): boolean =>
    given.length <= count;
const braced =
  (keys?: string) =>
  (given: unknown = {}, ...more: unknown[]): boolean =>
    !more.length && isBraced(given) && Object.keys(given).every((key) => keys?.split(' ').includes(key) ?? true);

/** JavaScript drops surplus arguments without a word, as in `t.int(0, 10)`. */
const USAGES: Record<keyof typeof makers, Usage> = {
  number: ['{ min: 0, max: 1, step: 0.01 }', braced('min max step')],
  int: ['{ min: 0, max: 10 }', braced('min max')],
  x: ['0.25', upTo(1)],
  y: ['0.25', upTo(1)],
  radius: ['0.25', upTo(1)],
  width: ['0.25', upTo(1)],
  height: ['0.25', upTo(1)],
  angle: ['256', upTo(1)],
  vector3: ['{ min: -100, max: 100, step: 0.01 }', braced('min max step')],
  quaternion: ['12', upTo(1)],
  boolean: ['', upTo(0)],
  string: ['20', upTo(1)],
  bytes: ['64', upTo(1)],
  enum: ["'red', 'blue'", (...names) => names.every((name) => typeof name === 'string')],
  player: ['', upTo(0)],
  owner: ['', upTo(0)],
  ref: ["'coins'", upTo(1)],
  audience: ['', upTo(0)],
  optional: ['t.int()', upTo(1)],
  list: ['t.int(), 20', upTo(2)],
  map: ['t.string(), t.int(), 20', upTo(3)],
  record: ['{ amount: t.int() }', braced()],
  table: ['{ amount: t.int() }', braced()],
};

function checked(name: keyof typeof makers): (...given: unknown[]) => Field | TableDefinition {
  const [example, fits] = USAGES[name];
  const extras = name === 'table' ? '.visibleTo(…)' : '.default(…), .visibleTo(…) or .key()';
  const mistake = `has the wrong arguments. Write it as in t.${name}(${example}), and add any ${extras} after that`;
  return (...given) => {
    if (fits(...given)) return (makers[name] as (...given: unknown[]) => Field | TableDefinition)(...given);
    if (name === 'table') return new TableDefinition({}, 'all', mistake);
    return new Field(withMistake({ kind: 'boolean' }, mistake));
  };
}

/** The types that a schema is made of. A `step` rounds only what is sent: rules keep the exact value. */
export const t = Object.fromEntries(
  Object.keys(makers).map((name) => [name, checked(name as keyof typeof makers)]),
) as unknown as typeof makers;
