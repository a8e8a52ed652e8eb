declare const playerBrand: unique symbol;

/** Who the rules see in a seat. Players count from 1 in each world, and a number is never given out twice. */
export type Player = number & { readonly [playerBrand]: true };

/** Who may see something: `'all'`, `'nobody'`, the row's `'owner'`, a group's name, a player, or a list of these. */
export type Audience = Visibility | Player | readonly (Visibility | Player)[];

/** `'all'`, `'owner'`, `'nobody'`, or the name of a `t.audience()` field in the same row. */
export type Visibility = 'all' | 'owner' | 'nobody' | (string & {});

/** What a field means to the engine, beyond its value. */
export type Role = 'x' | 'y' | 'radius' | 'width' | 'height' | 'owner';

export type FieldSpecs = Readonly<Record<string, FieldSpec>>;

/** A field as JSON. Hosts, gateways and clients all work from this form. */
export type FieldSpec = Readonly<
  { visibleTo?: string; default?: unknown; role?: Role; unique?: boolean } & (
    | { kind: 'number'; min?: number; max?: number; step?: number; integer?: boolean }
    | { kind: 'angle'; steps: number }
    | { kind: 'boolean' | 'player' | 'audience' }
    | { kind: 'string' | 'bytes'; max: number }
    | { kind: 'enum'; values: readonly string[] }
    | { kind: 'ref'; table: string }
    | { kind: 'optional'; of: FieldSpec }
    | { kind: 'list'; of: FieldSpec; max: number }
    | { kind: 'map'; keys: FieldSpec; of: FieldSpec; max: number }
    | { kind: 'record'; fields: FieldSpecs }
  )
>;

/** A field that holds a `Value`, is seen by `Seen`, and may be left out when `Omittable`. */
export class Field<Value = unknown, Seen extends string = string, Omittable extends boolean = boolean> {
  /** For the compiler only. */
  declare readonly types: { value: Value; seen: Seen; omittable: Omittable };

  constructor(readonly spec: FieldSpec) {}

  /** Narrows who is sent this field. */
  visibleTo<const Who extends Visibility>(who: Who): Field<Value, Who, Omittable> {
    return new Field({ ...this.spec, visibleTo: who });
  }

  /** The value that the field takes when none is given. */
  default(value: Value): Field<Value, Seen, true> {
    return new Field({ ...this.spec, default: value });
  }

  /** Makes this the table's key: no two rows hold the same value, and `byKey` finds one in constant time. */
  key(): Field<Value, Seen, Omittable> {
    return new Field({ ...this.spec, unique: true });
  }
}

export type Fields = Readonly<Record<string, Field>>;

export class TableDefinition<Columns extends Fields = Fields, Seen extends string = string> {
  constructor(
    readonly fields: Columns,
    readonly seenBy: Seen,
  ) {}

  /** Narrows who is sent this table's rows. Naming an audience field decides it row by row. */
  visibleTo<const Who extends Visibility>(who: Who): TableDefinition<Columns, Who> {
    return new TableDefinition(this.fields, who);
  }
}

export type ValueOf<F extends Field> = F['types']['value'];

/** A value for every field. */
export type Values<F extends Fields> = { -readonly [K in keyof F]: ValueOf<F[K]> };

type OmittableKeys<F extends Fields> = { [K in keyof F]: F[K]['types']['omittable'] extends true ? K : never }[keyof F];

/** A value for every field that is neither optional nor has a default. */
export type Given<F extends Fields> = Omit<Values<F>, OmittableKeys<F>> & Partial<Pick<Values<F>, OmittableKeys<F>>>;

/** The arguments that carry a payload: none is needed when every field may be left out. */
export type PayloadArguments<F extends Fields> = keyof F extends never
  ? [payload?: Record<string, never>]
  : keyof F extends OmittableKeys<F> | (string extends keyof F ? string : never)
    ? [payload?: Given<F>]
    : [payload: Given<F>];

/** The JSON form of some fields. What is not a field is passed on for the schema check to name. */
export function specsOf(fields: Fields = {}): FieldSpecs {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field?.spec]));
}
