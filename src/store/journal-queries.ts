import { crc32 } from 'node:zlib';
import { sql } from 'kysely';
import { insertJournalRows } from './journal-insert.js';
import { hasResults, type Results, storeResults, undoResults } from './results.js';
import type { Database } from './tables.js';
import { IS_SNAPSHOT, worldReads, worldWrites } from './world-queries.js';

export interface StoredRecord {
  readonly seq: number;
  readonly kind: 'snapshot' | 'checkpoint' | 'steps';
  readonly bundle: string;
  readonly data: Uint8Array;
}

/** The end of a world that no journal record carries, with the results that none took. */
export interface LateEnding extends Results {
  readonly world: number;
  readonly game: string;
  readonly ending: { cause: string; reason: string };
}

/** One journal record, with all that commits in the same transaction. */
export interface Append extends Results {
  readonly world: number;
  readonly game: string;
  readonly epoch: number;
  readonly record: StoredRecord;
  readonly ending: { cause: string; reason: string } | undefined;
  /** The play after this record was undone, and its scores go with it. */
  readonly rewoundTo: number | undefined;
}

export interface JournalTail {
  readonly level: Uint8Array;
  /** The newest good snapshot and the good steps after it. Empty if there is no good snapshot. */
  readonly records: StoredRecord[];
  readonly nextSeq: number;
  /** The records that were found damaged or missing. */
  readonly damaged: number[];
}

/** How much one call prunes, so that commits are never kept waiting for long. */
const PRUNE_STEP = 16;

function checksumOf(world: number, { seq, kind, bundle, data }: StoredRecord): number {
  return crc32(data, crc32(`${world} ${seq} ${kind} ${bundle}`));
}

/** A world's records from `from` on. One that fails its checksum is given without its data. */
export async function recordsFrom(
  db: Database,
  world: number,
  from: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<(StoredRecord & { good: boolean })[]> {
  const rows = await db
    .selectFrom('journal')
    .selectAll()
    .where('world_id', '=', world)
    .where('seq', '>=', from)
    .where('seq', '<', before)
    .orderBy('seq')
    .execute();
  return rows.map(({ seq, kind, bundle, data, checksum }) => {
    const good = data instanceof Uint8Array && checksum === checksumOf(world, { seq, kind, bundle, data });
    return { seq, kind, bundle, data: good ? data : new Uint8Array(), good };
  });
}

async function levelOf(db: Database, world: number): Promise<Uint8Array> {
  return (await db.selectFrom('worlds').select('level').where('id', '=', world).executeTakeFirstOrThrow()).level;
}

export const journalReads = {
  /** What recovery starts from. */
  async tail(db: Database, world: number): Promise<JournalTail> {
    const level = await levelOf(db, world);
    const snapshots = db.selectFrom('journal').select('seq').where('world_id', '=', world).where(IS_SNAPSHOT);
    let nextSeq = 1;
    for (const { seq: from } of await snapshots.orderBy('seq', 'desc').execute()) {
      const [first, ...rest] = await recordsFrom(db, world, from);
      nextSeq = (rest.at(-1) ?? first).seq + 1;
      if (!first.good) continue;
      const records: StoredRecord[] = [first];
      const damaged: number[] = [];
      for (const [i, record] of rest.entries()) {
        const inPlace = record.seq === from + 1 + i;
        if (inPlace && record.good) {
          records.push(record);
          continue;
        }
        damaged.push(from + 1 + i);
        // The steps before a damaged checkpoint lead to the same state, so those after it still apply.
        if (!inPlace || record.kind !== 'checkpoint') break;
      }
      return { level, records, nextSeq, damaged };
    }
    return { level, records: [], nextSeq, damaged: nextSeq > 1 ? [nextSeq - 1] : [] };
  },

  /** All that is kept of a world, less any damaged records. */
  async history(db: Database, world: number): Promise<{ level: Uint8Array; records: StoredRecord[] }> {
    const records = (await recordsFrom(db, world, 0)).filter(({ good }) => good);
    return { level: await levelOf(db, world), records: records.map(({ good: _good, ...record }) => record) };
  },
};

async function endJournal(db: Database, world: number, ending: LateEnding['ending']): Promise<void> {
  // A killed world is marked as ended before its last records come, and may have been pruned in between.
  if (await worldReads.world(db, world)) await worldWrites.endWorld(db, world, ending);
  else await db.deleteFrom('journal').where('world_id', '=', world).execute();
}

/** Whether anything commits beside the record. */
const hasMore = (append: Append): boolean =>
  append.record.kind !== 'steps' || !!append.ending || append.rewoundTo !== undefined || hasResults(append);

async function appendRest(db: Database, append: Append): Promise<void> {
  const { world, record, rewoundTo } = append;
  if (rewoundTo !== undefined) await undoResults(db, world, append.game, rewoundTo);
  await storeResults(db, append, record.seq);
  if (record.kind !== 'steps') {
    // The snapshot before this one is kept too, in case this one is found damaged.
    const row = await db.selectFrom('worlds').select('last_snapshot').where('id', '=', world).executeTakeFirst();
    if (row?.last_snapshot)
      await db
        .insertInto('expendable')
        .values({ world_id: world, before_seq: row.last_snapshot, since: Date.now() })
        .execute();
    await db
      .updateTable('worlds')
      .set({ last_snapshot: record.seq, epoch: append.epoch })
      .where('id', '=', world)
      .execute();
  }
  if (append.ending) await endJournal(db, world, append.ending);
}

export const journalWrites = {
  async append(db: Database, appends: readonly Append[]): Promise<void> {
    const rows = appends.map(({ world, record }) => ({
      world_id: world,
      seq: record.seq,
      kind: record.kind,
      bundle: record.bundle,
      data: record.data,
      checksum: checksumOf(world, record),
    }));
    await insertJournalRows(db, rows);
    for (const append of appends) if (hasMore(append)) await appendRest(db, append);
  },

  async endLate(db: Database, late: LateEnding): Promise<void> {
    await storeResults(db, late, 0);
    await endJournal(db, late.world, late.ending);
  },

  /** Deletes some of what has been expendable since before `before`, or longest while the store is above `maxBytes`. */
  async prune(db: Database, before: number, maxBytes: number): Promise<{ more: boolean }> {
    const used = sql<{ bytes: number }>`select (page_count - freelist_count) * page_size as bytes
      from pragma_page_count, pragma_freelist_count, pragma_page_size`;
    const oldest = await db.selectFrom('expendable').selectAll().orderBy('id').limit(PRUNE_STEP).execute();
    for (const { id, world_id, before_seq, since } of oldest) {
      if (since > before && (await used.execute(db)).rows[0].bytes <= maxBytes) return { more: false };
      const records = db.deleteFrom('journal').where('world_id', '=', world_id);
      await (before_seq === null ? records : records.where('seq', '<', before_seq)).execute();
      if (before_seq === null) {
        await db.deleteFrom('worlds').where('id', '=', world_id).execute();
        await db.deleteFrom('rating_changes').where('world_id', '=', world_id).execute();
      }
      await db.deleteFrom('expendable').where('id', '=', id).execute();
    }
    return { more: oldest.length === PRUNE_STEP };
  },
};
