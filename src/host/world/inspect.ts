import { cutText } from '../../base/cut-text.js';
import type { Listed } from '../../wire/messages/admin.js';
import type { WorldState } from '../../world/engine/world-state.js';

export const MAX_LISTED = 50;
export const MAX_TEXT = 200;
/** Shared equally among the tables, the players and the timers, so that one large table hides no other. */
export const MAX_CHARACTERS = 256 * 1024;
/** How many parts of one field's lists, maps and records are shown. */
export const MAX_PARTS = 64;

/** A value as JSON can hold it, with `…` where it is cut. It never looks at more than it shows. */
function shortened(value: unknown, budget = { parts: MAX_PARTS }): unknown {
  if (typeof value === 'string') return value.length > MAX_TEXT ? `${cutText(value, MAX_TEXT)}…` : value;
  if (typeof value !== 'object' || value === null) return value;
  const isList = Array.isArray(value) || value instanceof Uint8Array;
  const entries: [unknown, unknown][] = [];
  for (const [key, part] of isList || value instanceof Map ? value.entries() : Object.entries(value)) {
    if (budget.parts-- <= 0) {
      entries.push(['…', '…']);
      break;
    }
    entries.push([shortened(key), shortened(part, budget)]);
  }
  return isList ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

type Fields = [name: string, value: unknown][];

/** An `Inspection` as JSON: a bounded part of a world, with nothing hidden. It changes nothing. */
export function inspectWorld(data: WorldState, offset: number, date: number): string {
  // A world without ticks sets its calendar only as it takes a step.
  const now = Math.max(data.now, date);
  const { game, time, tick, roster, timers, tables, transfers } = data;
  const share = MAX_CHARACTERS / (tables.tables.length + 2);

  function listed<Item>(all: Iterable<Item>, total: number, fieldsOf: (item: Item) => Fields): Listed<object> {
    const items: object[] = [];
    // A list that ends before the offset shows its start, so the globals are on every page.
    let skip = offset < total ? offset : 0;
    let left = share;
    for (const item of all) {
      if (skip-- > 0) continue;
      if (items.length >= MAX_LISTED || left <= 0) break;
      const fields = fieldsOf(item).map(([name, value]) => {
        const shown = left > 0 || typeof value === 'number' ? shortened(value) : '…';
        left -= name.length + (JSON.stringify(shown)?.length ?? 0) + 4;
        return [name, shown];
      });
      items.push(Object.fromEntries(fields));
    }
    return { total, items };
  }

  const due = timers.all();
  return JSON.stringify({
    schema: game.schema,
    time,
    now,
    tick,
    transfers: listed(transfers.values(), transfers.size, ({ to, players }) => [
      ['to', to],
      ['players', players.map(({ player }) => player)],
    ]),
    players: listed(roster.players.values(), roster.players.size, (seated) =>
      Object.entries({ ...seated, team: data.origin.teams?.get(seated.account) }),
    ),
    timers: listed(due, due.length, Object.entries),
    tables: Object.fromEntries(
      tables.tables.map(({ layout, rows }) => [
        layout.schema.name,
        listed(rows.values(), rows.size, (row) => [
          ['id', row.id],
          ...layout.columns.map((column): Fields[number] => [column.name, row.value(column)]),
        ]),
      ]),
    ),
  });
}
