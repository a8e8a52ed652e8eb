import type { FieldSpec, FieldSpecs } from '../../game/schema/field.js';
import { initialValue, isObject, type Payload, payloadCheck } from '../../game/schema/values.js';

/** Carries a value that other code stored over to a field: added parts take their defaults, and dropped ones go. */
export function migrateValue(spec: FieldSpec, value: unknown): unknown {
  if (value === undefined) return spec.kind === 'optional' ? value : initialValue(spec);
  if (spec.kind === 'optional') return migrateValue(spec.of, value);
  if (spec.kind === 'list' && Array.isArray(value)) return value.map((item) => migrateValue(spec.of, item));
  if (spec.kind === 'map' && value instanceof Map) {
    return new Map(Array.from(value, ([key, item]) => [key, migrateValue(spec.of, item)]));
  }
  if (spec.kind !== 'record' || !isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(spec.fields).map(([name, field]) => [
      name,
      Object.hasOwn(value, name) ? migrateValue(field, value[name]) : initialValue(field),
    ]),
  );
}

/** Carries stored fields over to a declaration, and throws if one of them no longer fits. */
export function migratePayload(fields: FieldSpecs | undefined, stored: Payload | undefined, where: string): Payload {
  return payloadCheck(fields ?? {}, where)(migrateValue({ kind: 'record', fields: fields ?? {} }, stored));
}
