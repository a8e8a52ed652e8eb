import fc from 'fast-check';
import { t } from 'tickwell';

export const GROUPS = ['red', 'blue', 'green'];

/** A field, and the values that it can hold. */
const leaves = fc.constantFrom(
  { field: t.number(), values: fc.double({ noNaN: true, noDefaultInfinity: true }) },
  { field: t.number({ step: 0.1 }), values: fc.double({ min: -1e9, max: 1e9, noNaN: true }) },
  { field: t.number({ min: -1.03, max: 7.77, step: 0.3 }), values: fc.double({ min: -1.03, max: 7.77, noNaN: true }) },
  { field: t.int(), values: fc.oneof(fc.integer({ min: -3, max: 3 }), fc.constantFrom(2 ** 48, -(2 ** 48), 2 ** 31)) },
  { field: t.int({ min: 5, max: 900 }), values: fc.integer({ min: 5, max: 900 }) },
  { field: t.angle(), values: fc.integer({ min: -2000, max: 2000 }).map((n) => n / 100) },
  { field: t.angle(7), values: fc.constantFrom(Math.PI, -Math.PI, 0, 1, 1e6) },
  { field: t.boolean(), values: fc.boolean() },
  { field: t.string(12), values: fc.oneof(fc.string({ unit: 'binary', maxLength: 12 }), fc.constant('\ufeffa')) },
  { field: t.bytes(100), values: fc.uint8Array({ maxLength: 100 }) },
  { field: t.enum('only'), values: fc.constant('only') },
  { field: t.enum('a', 'b', 'c'), values: fc.constantFrom('a', 'b', 'c') },
  { field: t.player(), values: fc.nat(9) },
  { field: t.ref('t0'), values: fc.oneof(fc.nat(), fc.constant(2 ** 48 + 5)) },
);

const recordOf = (fields) => ({
  fields: Object.fromEntries(fields.map(({ field }, i) => [`f${i}`, field])),
  values: Object.fromEntries(fields.map(({ values }, i) => [`f${i}`, values])),
});

const { anyField } = fc.letrec((tie) => ({
  anyField: fc.oneof(
    { maxDepth: 2 },
    { weight: 6, arbitrary: leaves },
    tie('anyField').map(({ field, values }) => ({
      field: t.optional(field),
      values: fc.option(values, { nil: undefined }),
    })),
    tie('anyField').map(({ field, values }) => ({
      field: t.list(field, 6),
      values: fc.array(values, { maxLength: 6 }),
    })),
    tie('anyField').map(({ field, values }) => ({
      field: t.map(t.string(1), field),
      values: fc
        .array(fc.tuple(fc.constantFrom('a', 'b', 'é', ''), values), { maxLength: 4 })
        .map((entries) => new Map(entries)),
    })),
    fc.array(tie('anyField'), { maxLength: 3 }).map((fields) => {
      const record = recordOf(fields);
      return { field: t.record(record.fields), values: fc.record(record.values, { noNullPrototype: true }) };
    }),
  ),
}));

const member = fc.oneof(fc.constantFrom('owner', 'nobody', ...GROUPS), fc.integer({ min: 1, max: 6 }));
const audiences = fc.oneof(
  fc.constant('all'),
  member,
  fc.array(fc.oneof(member, member, member, fc.constant('all')), { maxLength: 3 }),
);
const visibility = fc.constantFrom('all', 'all', 'all', 'owner', 'nobody', 'seenBy', 'shownTo');
const secretFields = fc.array(fc.tuple(anyField, visibility), { maxLength: 4 });
const coordinate = fc.integer({ min: -7000, max: 7000 }).map((n) => n / 10);
const size = fc.oneof(fc.nat(20), fc.nat(400));

function withAudiences(given, canBeOwned) {
  const record = recordOf(
    given.map(([{ field, values }, who]) => ({
      field: field.visibleTo(who === 'owner' && !canBeOwned ? 'all' : who),
      values,
    })),
  );
  return {
    fields: { ...record.fields, seenBy: t.audience(), shownTo: t.audience() },
    values: { ...record.values, seenBy: audiences, shownTo: audiences },
  };
}

const anyTable = fc
  .record({
    given: secretFields,
    who: visibility,
    shape: fc.constantFrom('none', 'point', 'point', 'circle', 'box', 'secret'),
  })
  .map(({ given, who, shape }) => {
    const { fields, values } = withAudiences(given, true);
    const add = (name, field, arbitrary) => {
      fields[name] = field;
      values[name] = arbitrary;
    };
    add('owner', t.optional(t.owner()), fc.option(fc.integer({ min: 1, max: 6 }), { nil: undefined }));
    if (shape !== 'none') {
      add('x', shape === 'secret' ? t.x(0.25).visibleTo('shownTo') : t.x(0.25), coordinate);
      add('y', t.y(1), coordinate);
    }
    if (shape === 'circle') add('radius', t.radius(), size);
    if (shape === 'box') for (const name of ['width', 'height']) add(name, t[name](1), size);
    return { table: t.table(fields).visibleTo(who), values };
  });

/** Random tables and globals, each with arbitraries for the values of its fields. */
export const randomSchemas = fc.record({
  globals: secretFields.map((given) => withAudiences(given, false)),
  tables: fc.array(anyTable, { minLength: 1, maxLength: 3 }),
  region: fc.constantFrom(100, 250, 2000),
  hasViews: fc.constantFrom(true, true, true, false),
});

export const randomViews = fc.record({
  around: fc.option(fc.record({ x: coordinate, y: coordinate }), { nil: undefined }),
  width: fc.nat(600),
  height: fc.nat(600),
});
export { audiences as randomAudiences, coordinate as randomCoordinates };
