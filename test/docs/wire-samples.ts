import { readFileSync } from 'node:fs';
import type { ClientState, DecodedFrame } from '../../src/wire/frames/client-state.js';

export const VECTORS_FILE = new URL('../../docs/reference/wire-vectors.json', import.meta.url);
export const vectors = JSON.parse(readFileSync(VECTORS_FILE, 'utf8'));

export const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
export const fromHex = (hex: string) => new Uint8Array(Buffer.from(hex, 'hex'));

/** A decoded value as the vectors write it. */
export function toJson(value) {
  if (value instanceof Uint8Array) return toHex(value);
  if (value instanceof Map || Array.isArray(value)) return [...value].map(toJson);
  if (typeof value !== 'object') return value ?? null;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, toJson(field)]));
}

export function fromJson(spec, json) {
  if (spec.kind === 'bytes') return fromHex(json);
  if (spec.kind === 'optional') return json === null ? undefined : fromJson(spec.of, json);
  if (spec.kind === 'list') return json.map((item) => fromJson(spec.of, item));
  if (spec.kind === 'map') return new Map(json.map(([key, item]) => [key, fromJson(spec.of, item)]));
  if (spec.kind !== 'record') return json;
  return Object.fromEntries(Object.entries(spec.fields).map(([name, field]) => [name, fromJson(field, json[name])]));
}

/** All that the real decoder knows after a frame. */
export function outcome({ tables, epoch, tick, time }: ClientState, frame: DecodedFrame) {
  const state = {};
  const exact = {};
  const removed = [];
  for (const { name, parts, list, rows } of tables) {
    if (!parts.length) continue;
    state[name] = list.toSorted((a, b) => a.id - b.id);
    const predicted = state[name].flatMap(({ id }) => (rows.get(id).exact ? { id, ...rows.get(id).exact } : []));
    if (predicted.length) exact[name] = predicted;
    const gone = frame.removed.filter(({ table }) => table.name === name).sort((a, b) => a.values.id - b.values.id);
    removed.push(...gone.map(({ values, destroyed }) => ({ table: name, id: values.id, destroyed })));
  }
  const { fresh, events, lastInput, rejections, lastControls } = frame;
  return { fresh, epoch, tick, time, state, exact, removed, events, lastInput, rejections, lastControls };
}
