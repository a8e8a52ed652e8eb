import { sql } from 'kysely';
import { hasMigration } from '../migrations/applied.js';
import { inChunks, runOnRows } from '../queries/bulk.js';
import { lockUpkeep } from '../queries/upkeep-lock.js';
import type { Database } from '../tables.js';
import { insertJournalRows } from './insert.js';
import { type LogRow, logRowOf, packsOf, type ReadRecord, recordsInLog, type StoredRecord } from './packing.js';

// A row for each small record would change a page of the journal's index for each world in each commit. So a commit
// appends them to the log as one row, and a fold moves them to the journal some seconds later. A record is always in
// just one of the two.

/** A larger record gains too little to be written twice. */
export const MAX_LOGGED_BYTES = 1024;
const RECORDS_PER_ROW = 256;
/** One fold moves about this much at most, since on SQLite every commit waits for it. */
const FOLD_BYTES = 2 ** 20;
const FOLD_ROWS = 2048;

type Logged = { readonly world: number; readonly record: StoredRecord };

export async function addToLog(db: Database, records: readonly Logged[]): Promise<void> {
  const newest = new Map<string, Logged[]>();
  const lists: Logged[][] = [];
  for (const each of records) {
    let list = newest.get(each.record.bundle);
    if (!list || list.length === RECORDS_PER_ROW) {
      list = [];
      newest.set(each.record.bundle, list);
      lists.push(list);
    }
    list.push(each);
  }
  await runOnRows(
    db,
    (values) => `insert into journal_log (logged_at, bundle, checksum, entries, data) values ${values}`,
    lists.map(logRowOf).map(({ bundle, checksum, entries, data }) => [Date.now(), bundle, checksum, entries, data]),
  );
}

/** The rows that each connection last found. Recovery reads the log once for each world, and a row never changes. */
const lastFound = new WeakMap<Database, Map<number, LogRow>>();

/** Read this before the journal, so that no fold in between can hide a record. */
export async function loggedRecords(db: Database, world: number): Promise<ReadRecord[]> {
  const known = lastFound.get(db);
  if (!known && !(await hasMigration(db, '011-logs'))) return [];
  const rows = new Map<number, LogRow>();
  const unknown: number[] = [];
  for (const { id, checksum } of await db.selectFrom('journal_log').select(['id', 'checksum']).execute()) {
    const row = known?.get(id);
    // SQLite gives an id out again.
    if (row?.checksum === checksum) rows.set(id, row);
    else unknown.push(id);
  }
  await inChunks(unknown, async (ids) => {
    for (const row of await db.selectFrom('journal_log').selectAll().where('id', 'in', ids).execute())
      rows.set(row.id, row);
  });
  lastFound.set(db, rows);
  return recordsInLog(rows.values(), world);
}

/** The first `seq` that is kept of each world. What the log has from before it was pruned while it waited there. */
async function firstKept(db: Database, worlds: number[]): Promise<Map<number, number | null>> {
  const firsts = new Map<number, number | null>();
  const first = sql<number | null>`(select min(seq) from journal where world_id = worlds.id)`.as('first');
  await inChunks(worlds, async (ids) => {
    for (const row of await db.selectFrom('worlds').select(['id', first]).where('id', 'in', ids).execute())
      firsts.set(row.id, row.first);
  });
  return firsts;
}

export const logWrites = {
  /** Moves the oldest of the log, whichever node wrote it, to the journal: if it began by `before`, or has grown large. */
  async foldLog(db: Database, before: number): Promise<{ more: boolean }> {
    await lockUpkeep(db);
    const size = sql<number>`length(entries) + length(data)`.as('bytes');
    const sizes = await db
      .selectFrom('journal_log')
      .select(['id', 'logged_at', size])
      .orderBy('id')
      .limit(FOLD_ROWS)
      .execute();
    let count = 0;
    for (let bytes = 0; count < sizes.length && bytes < FOLD_BYTES; count++) bytes += sizes[count].bytes;
    const more = count < sizes.length || count === FOLD_ROWS;
    if (!count || (!more && sizes[0].logged_at > before)) return { more: false };

    const oldest = db.deleteFrom('journal_log').where('id', '<=', sizes[count - 1].id);
    const packs = packsOf((await oldest.returningAll().execute()).sort((a, b) => a.id - b.id));
    const firsts = await firstKept(db, [...new Set(packs.map(({ world_id }) => world_id))]);
    const kept = packs.filter(({ world_id, seq }) => seq > (firsts.get(world_id) ?? Infinity));
    // One pack that could never be stored would keep the whole log from being folded.
    await insertJournalRows(db, kept, 'on conflict do nothing');
    return { more };
  },
};
