import type { Schema } from '../../game/schema/schema.js';
import { type Payload, payloadCheck, sameValue } from '../../game/schema/values.js';
import type { OptionFilter } from '../../wire/messages/lobby.js';
import { LobbyError } from '../errors.js';

export type Filter = Readonly<Record<string, OptionFilter>>;

const invalid = (message: string): LobbyError => new LobbyError('invalid-options', message);

/** The options of a new world, with the defaults filled in. */
export function checkOptions(schema: Schema, options: unknown = {}): Payload {
  try {
    return payloadCheck(schema.options, 'options')(options);
  } catch (error) {
    throw invalid((error as Error).message);
  }
}

function passes(value: unknown, test: OptionFilter): boolean {
  if ('oneOf' in test) return test.oneOf.some((allowed) => sameValue(value, allowed));
  return typeof value === 'number' && value >= (test.min ?? -Infinity) && value <= (test.max ?? Infinity);
}

/** A filter on one option, with its values in the form that worlds hold them. */
function checkTest(schema: Schema, name: string, test: OptionFilter): OptionFilter {
  if (!Object.hasOwn(schema.options, name)) checkOptions(schema, { [name]: null });
  if ('oneOf' in test) return { oneOf: test.oneOf.map((value) => checkOptions(schema, { [name]: value })[name]) };
  if (schema.options[name].kind === 'number') return test;
  throw invalid(`options.${name} is no number, so filter it with oneOf`);
}

/** The value that passes a filter and is nearest to `value`, if one does. */
function nearest(schema: Schema, name: string, value: unknown, test: OptionFilter): unknown {
  if ('oneOf' in test) return test.oneOf[0];
  const spec = schema.options[name];
  const [up, down] = spec.kind === 'number' && spec.integer ? [Math.ceil, Math.floor] : [Number, Number];
  return Math.min(Math.max(value as number, up(test.min ?? -Infinity)), down(test.max ?? Infinity));
}

/** What quick play asks of a world: which options will do, and which a new world gets if no world has those. */
export function optionFilterOf(
  schema: Schema,
  options: object = {},
  filter: Filter = {},
): { fits(options: Payload): boolean; forNewWorld: Payload } {
  const chosen = checkOptions(schema, options);
  const tests = Object.entries(filter).map(([name, test]) => [name, checkTest(schema, name, test)] as const);
  for (const [name, test] of tests) {
    if (!passes(chosen[name], test) && !(name in options)) chosen[name] = nearest(schema, name, chosen[name], test);
    if (!passes(chosen[name], test)) throw invalid(`No value of options.${name} passes its filter`);
  }
  const forNewWorld = checkOptions(schema, chosen);
  return {
    forNewWorld,
    fits: (other) =>
      Object.keys(options).every((name) => sameValue(forNewWorld[name], other[name])) &&
      tests.every(([name, test]) => passes(other[name], test)),
  };
}
