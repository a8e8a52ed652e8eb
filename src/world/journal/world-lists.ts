import type { RowData, RowParent } from '../../game/tables/row.js';
import type { WorldState } from '../engine/world-state.js';
import { type Entry, type Key, pastList, rowsList, TIMERS_LIST } from './chunks.js';
import { storedRow } from './snapshot.js';

/** One of the parts of a world that can be large. Read it only between steps. */
export interface WorldList {
  readonly name: string;
  /** In the order of their entries. The iterator also gives those that are added while it is in use. */
  keys(): Iterator<Key>;
  /** It shares values with the world. */
  entry(key: Key): Entry | undefined;
}

/** Hears of an entry that may have changed, come or gone, by its list's place. It hears of new ones in their order. */
export type OnChange = (list: number, key: Key) => void;

/** The tables' rows, then their past, and then the timers. */
export function listsOf({ tables, history, timers }: WorldState): WorldList[] {
  return [
    ...tables.tables.map(({ layout, rows }) => ({
      name: rowsList(layout.schema.name),
      keys: () => rows.keys(),
      entry(id: number) {
        const row = rows.get(id);
        return row && (storedRow(row) as Entry);
      },
    })),
    ...Array.from(history, ([{ layout }, { rows }]) => ({
      name: pastList(layout.schema.name),
      keys: () => rows.keys(),
      entry: (id: number): Entry | undefined => (rows.has(id) ? [id, rows.get(id)] : undefined),
    })),
    { name: TIMERS_LIST, keys: () => timers.ids(), entry: (id: string) => timers.entry(id) },
  ];
}

export function entryCount({ tables, history, timers }: WorldState): number {
  let count = tables.rows + 1 + timers.size;
  for (const { rows } of history.values()) count += rows.size;
  return count;
}

/** Without a listener, the world's steps pay nothing. */
export function watchLists({ tables, history, timers }: WorldState, onChange: OnChange | undefined): void {
  const places = new Map<RowParent, number>(tables.tables.map((table, place) => [table, place]));
  tables.onChange = onChange && (({ parent, id }: RowData) => onChange(places.get(parent) as number, id));
  for (const [i, past] of [...history.values()].entries())
    past.onChange = onChange && ((id) => onChange(places.size + i, id));
  timers.onChange = onChange && ((id) => onChange(places.size + history.size, id));
}
