import type { StoredHistory } from '../engine/lag-history.js';
import { type TimerEntry, timersOf } from '../engine/timer-queue.js';
import { decodeStored } from './cbor.js';
import { isPastEntry, isRowEntry, isTimerEntry, JournalError, type Shape } from './record-checks.js';
import type { Snapshot } from './snapshot.js';

// A large world's rows, timers and past are stored as lists of entries, in chunks that are encoded one at a time.

export type Key = number | string;
export type Entry = [key: Key, ...values: unknown[]];

/** A chunk of `all` is a list of entries. In one of `changes`, a key alone says that its entry has gone. */
export interface Chunks<Chunk> {
  readonly all: Chunk[];
  readonly changes: Chunk[];
}

/** The chunks of a snapshot or a patch. */
export interface ChunkedLists {
  /** The lengths of each list's chunks, in the order in which they lie in `bytes`. */
  readonly lists: Readonly<Record<string, Chunks<number>>>;
  readonly bytes: Uint8Array;
}

export const TIMERS_LIST = 'timers';
export const rowsList = (table: string): string => `rows ${table}`;
export const pastList = (table: string): string => `past ${table}`;

function chunksByList(records: readonly ChunkedLists[]): Map<string, Chunks<Uint8Array>> {
  const found = new Map<string, Chunks<Uint8Array>>();
  for (const { lists, bytes } of records) {
    let at = 0;
    for (const [name, lengths] of Object.entries(lists)) {
      const chunks = found.get(name) ?? { all: [], changes: [] };
      found.set(name, chunks);
      for (const part of ['all', 'changes'] as const)
        for (const length of lengths[part]) chunks[part].push(bytes.subarray(at, (at += length)));
    }
  }
  return found;
}

function decodeChunk(chunk: Uint8Array, isItem: Shape): unknown[] {
  const items = decodeStored(chunk);
  if (Array.isArray(items) && items.every(isItem)) return items;
  throw new JournalError('A snapshot is damaged');
}

/** Each entry as it was last changed, in the place where it first came. */
function* entriesIn({ all, changes }: Chunks<Uint8Array>, isEntry: Shape): Generator<Entry> {
  const changed = new Map<unknown, Entry | undefined>();
  for (const chunk of changes) {
    for (const item of decodeChunk(chunk, (value) => !Array.isArray(value) || isEntry(value))) {
      if (Array.isArray(item)) changed.set(item[0], item as Entry);
      else changed.set(item, undefined);
    }
  }
  for (const chunk of all) {
    for (const entry of decodeChunk(chunk, isEntry) as Entry[]) {
      const [key] = entry;
      const newest = changed.has(key) ? changed.get(key) : entry;
      if (newest !== entry) changed.set(key, undefined);
      if (newest) yield newest;
    }
  }
  for (const entry of changed.values()) if (entry) yield entry;
}

/** Fills in a state's lists from a snapshot and its patches. They are decoded as they are read, to spare memory. */
export function withLists(state: Snapshot, records: readonly ChunkedLists[]): Snapshot {
  const chunks = chunksByList(records);
  const list = <Item>(name: string, isEntry: Shape): Iterable<Item> => ({
    [Symbol.iterator]: () => entriesIn(chunks.get(name) ?? { all: [], changes: [] }, isEntry) as Iterator<Item>,
  });
  return {
    ...state,
    timers: { [Symbol.iterator]: () => timersOf(list<TimerEntry>(TIMERS_LIST, isTimerEntry)).values() },
    tables: Object.fromEntries(
      Object.entries(state.tables).map(([name, { fields }]) => [
        name,
        { fields, rows: list<unknown[]>(rowsList(name), isRowEntry) },
      ]),
    ),
    history: Object.fromEntries(
      Object.keys(state.history).map((name): [string, StoredHistory] => [name, list(pastList(name), isPastEntry)]),
    ),
  };
}
