import { GLOBALS, type Schema } from '../../game/schema/schema.js';
import type { Snapshot } from './snapshot.js';

type Tables = Snapshot['tables'];

/** A stored table, with the fields of another beside its own. A row that the other lacks has no value for them. */
function joined(table: Tables[string], other: Tables[string] | undefined): Tables[string] {
  if (!other) return table;
  const byId = new Map(Array.from(other.rows, (row) => [row[0], row]));
  const added = other.fields.filter((field) => !table.fields.includes(field));
  const places = added.map((field) => other.fields.indexOf(field) + 1);
  return {
    fields: [...table.fields, ...added],
    rows: Array.from(table.rows, (row) => [...row, ...places.map((place) => byId.get(row[0])?.[place])]),
  };
}

/** What a snapshot holds that a schema has no name for. */
function firstDropped({ tables, timers }: Snapshot, schema: Schema): string | undefined {
  for (const [name, { fields, rows }] of Object.entries(tables)) {
    const declared = schema.tables.find((table) => table.name === name)?.fields;
    const field = fields.find((each) => !declared || !Object.hasOwn(declared, each));
    if (field === undefined || rows[Symbol.iterator]().next().done) continue;
    return declared || name === GLOBALS ? `values of ${name}.${field}` : `rows of ${name}`;
  }
  for (const { name } of timers) if (!Object.hasOwn(schema.timers, name)) return `timer ${name}`;
}

/** Its stack would say nothing about the game. */
export class WouldDropState extends Error {}

/** A lasting world holds what players own, and a misspelt name must not destroy that. A new `version` says that it is meant. */
export function requireNothingDropped(snapshot: Snapshot, schema: Schema): void {
  const dropped = schema.lasting && schema.version === snapshot.version && firstDropped(snapshot, schema);
  if (dropped)
    throw new WouldDropState(
      `The world would lose its ${dropped}, which the new code does not name. ` +
        "For a rename, raise the game's version and copy the old values in upgrade. Raising the version alone deletes them",
    );
}

/**
 * Under `tickwell dev`, a name that is misspelt in the schema looks like a field that was removed. So the values of
 * what an upgrade drops stay in the snapshot, and the upgrade that has the name again gets them back.
 */
export function keepingDropped(snapshot: Snapshot, schema: Schema): Snapshot {
  const { dropped: before = {} } = snapshot;
  const whole = { ...before };
  for (const [name, table] of Object.entries(snapshot.tables)) whole[name] = joined(table, before[name]);
  const seated = new Set<unknown>([undefined, ...snapshot.players.map(({ player }) => player)]);
  const tables = { ...snapshot.tables };
  const dropped: Record<string, Tables[string]> = {};
  for (const [name, { fields, rows }] of Object.entries(whole)) {
    const declared = schema.tables.find((table) => table.name === name)?.fields;
    if (!declared || fields.some((field) => !Object.hasOwn(declared, field)))
      dropped[name] = { fields, rows: [...rows] };
    if (!declared) continue;
    const owner = name in tables ? 0 : fields.findIndex((field) => declared[field]?.role === 'owner') + 1;
    tables[name] = { fields, rows: owner ? [...rows].filter((row) => seated.has(row[owner])) : rows };
  }
  return { ...snapshot, tables, dropped };
}
