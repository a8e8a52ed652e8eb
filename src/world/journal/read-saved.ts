import type { FieldSpec, FieldSpecs } from '../../game/schema/field.js';
import type { Schema } from '../../game/schema/schema.js';
import { checkOf, initialValue, isObject, type Payload, sameValue, ValueError } from '../../game/schema/values.js';
import { type LooseRules, synchronous } from '../engine/loaded-game.js';
import { UNFIT_KEY, VERSION_KEY, withKept } from '../engine/saved-record.js';
import { migratePayload, migrateValue } from './migrate-value.js';

/** A stored record, as a game can use it. */
export interface SavedData {
  readonly saved: Payload;
  /** The record, if it holds more than `saved`. */
  readonly kept?: Payload;
  /** What `upgradeSaved` threw, or the first value that does not fit. */
  readonly problem?: { readonly error: unknown };
}

type Unfit = Record<string, { readonly was: unknown; readonly given: unknown }>;

interface SavingGame {
  readonly schema: Schema;
  readonly rules?: Pick<LooseRules, 'upgradeSaved'>;
}

const fitted = (spec: FieldSpec, value: unknown): unknown => checkOf(spec, '')(migrateValue(spec, value));

function fits(spec: FieldSpec, value: unknown): boolean {
  try {
    fitted(spec, value);
    return true;
  } catch {
    return false;
  }
}

/** As much of a value as fits: a list or a map loses the items that do not, and anything else starts anew. */
function salvaged(spec: FieldSpec, value: unknown): unknown {
  if (fits(spec, value)) return fitted(spec, value);
  if (spec.kind === 'optional' && typeof value === 'object') return salvaged(spec.of, value);
  if (spec.kind === 'list' && Array.isArray(value))
    return fitted(spec, value.filter((item) => fits(spec.of, item)).slice(0, spec.max));
  if (spec.kind === 'map' && value instanceof Map) {
    const fitting = [...value].filter(([key, item]) => fits(spec.keys, key) && fits(spec.of, item));
    return fitted(spec, new Map(fitting.slice(0, spec.max)));
  }
  if (spec.kind !== 'record' || !isObject(value)) return initialValue(spec);
  return Object.fromEntries(Object.entries(spec.fields).map(([name, field]) => [name, salvaged(field, value[name])]));
}

/** A record's fields and its version. A value that was set aside is back, unless the game has since changed the field. */
function opened(stored: Payload): { old: Payload; version: number; unfit: Unfit } {
  const { [VERSION_KEY]: version = 1, [UNFIT_KEY]: aside = {}, ...old } = stored;
  const unfit: Unfit = {};
  for (const [name, entry] of Object.entries(aside as Unfit)) {
    if (sameValue(old[name], entry.given)) old[name] = entry.was;
    else unfit[name] = entry;
  }
  return { old, version: version as number, unfit };
}

function isOutdated({ saved: fields = {}, version: current }: Schema, old: Payload, version: number): boolean {
  return version < current || !fits({ kind: 'record', fields }, old);
}

/** Whether a game that has `upgradeSaved` would run it on this record. */
export function needsUpgrade(schema: Schema, stored: Payload): boolean {
  const { old, version } = opened(stored);
  return isOutdated(schema, old, version);
}

function upgraded(fields: FieldSpecs, old: Payload, changes: unknown): Payload {
  if (!isObject(changes)) throw new TypeError('upgradeSaved must return an object with the fields to change');
  for (const name of Object.keys(changes)) {
    if (!Object.hasOwn(fields, name) && !Object.hasOwn(old, name))
      throw new ValueError(
        `upgradeSaved returned ${name}, which is no field. saved has: ${Object.keys(fields).join(', ')}`,
      );
  }
  const changed = Object.entries(changes).filter(
    ([name, value]) => Object.hasOwn(fields, name) && !(sameValue(value, old[name]) && sameValue(old[name], value)),
  );
  const record = withKept(old, Object.fromEntries(changed)) as Payload;
  // A field that it has left alone may not fit either, but that spoils none of its work.
  for (const [name] of changed) migratePayload({ [name]: fields[name] }, record, 'saved');
  return record;
}

/** Reads an account's record, whatever code stored it. It never throws, so that no record locks its account out. */
export function readSaved({ schema, rules }: SavingGame, stored: Payload | undefined): SavedData {
  const fields = schema.saved ?? {};
  if (!stored) return { saved: migratePayload(fields, undefined, 'saved') };
  const { old, version, unfit } = opened(stored);
  let problem: SavedData['problem'];
  let record = old;
  if (rules?.upgradeSaved && isOutdated(schema, old, version)) {
    try {
      const given = structuredClone(Object.keys(unfit).length ? { ...old, [UNFIT_KEY]: unfit } : old);
      record = upgraded(fields, old, synchronous(rules.upgradeSaved(given, version)));
    } catch (error) {
      problem = { error };
      record[VERSION_KEY] = version;
    }
  }
  const saved: Payload = {};
  for (const [name, spec] of Object.entries(fields)) {
    try {
      saved[name] = migratePayload({ [name]: spec }, record, 'saved')[name];
    } catch (error) {
      problem ??= { error };
      saved[name] = salvaged(spec, record[name]);
      unfit[name] = { was: record[name], given: structuredClone(saved[name]) };
      delete record[name];
    }
  }
  if (Object.keys(unfit).length) record[UNFIT_KEY] = unfit;
  const kept = withKept(record, structuredClone(saved), true) as Payload;
  return { saved, problem, ...(!sameValue(kept, saved) && { kept }) };
}
