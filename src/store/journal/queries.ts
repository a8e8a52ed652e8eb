import { sql } from 'kysely';
import { returnMail } from '../mail/letters.js';
import { runOnRows } from '../queries/bulk.js';
import { worldWrites } from '../queries/worlds.js';
import type { Database } from '../tables.js';
import { storeChanges, undoChanges } from './changes.js';
import { type Fenced, isFromOwner } from './fencing.js';
import { insertJournalRows } from './insert.js';
import { levelAt, levelChanges } from './levels.js';
import { addToLog, loggedRecords, MAX_LOGGED_BYTES } from './log.js';
import { checksumOf, isGood, mergeRecords, type ReadRecord, type StoredRecord } from './packing.js';
import { addPlayerNames, type PlayerName, prunePlayerNames } from './player-names.js';
import { hasResults, type Results, storeResults, undoResults } from './results.js';
import { IS_SNAPSHOT, RECORD_BYTES } from './stored-size.js';

export type { StoredRecord };

/** The end of a world that no journal record carries, with the results that none took. */
export interface LateEnding extends Results, Fenced {
  readonly game: string;
  readonly ending: { cause: string; reason: string };
}

/** One journal record, with all that commits in the same transaction. */
export interface Append extends Results, Fenced {
  readonly game: string;
  readonly epoch: number;
  readonly record: StoredRecord;
  /** The names that the record brings into the world. */
  readonly names?: readonly PlayerName[];
  readonly ending: { cause: string; reason: string } | undefined;
  /** The play after this record was undone, and its scores go with it. */
  readonly rewoundTo: number | undefined;
  /** Just a ticking world's steps, whose commit nothing waits for. */
  readonly isRoutine?: boolean;
}

export interface JournalTail {
  readonly level: Uint8Array;
  /** The newest good snapshot and the good steps after it. Empty if there is no good snapshot. */
  readonly records: StoredRecord[];
  readonly nextSeq: number;
  /** The records that were found damaged or missing. */
  readonly damaged: number[];
}

/** The `seq` of the results that come with a late ending, which is after every record. */
const LATE = Number.MAX_SAFE_INTEGER;
const SHORT_TAIL_BYTES = 256 * 1024;

/** A world's records from the snapshot `from` on, or all from 0. One that fails its checksum is given without its data. */
export async function recordsFrom(
  db: Database,
  world: number,
  from: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<(StoredRecord & { good: boolean })[]> {
  const read = async (): Promise<ReadRecord[]> => {
    const logged = await loggedRecords(db, world);
    const rows = await db
      .selectFrom('journal')
      .selectAll()
      .where('world_id', '=', world)
      .where('seq', '>=', from)
      .where('seq', '<', before)
      .orderBy('seq')
      .execute();
    return mergeRecords(logged, rows).filter(({ seq }) => seq < before);
  };
  const first = await read();
  // A commit between the two reads can put steps in the log, unseen, and the checkpoint after them in the journal.
  const hasGap = first.some(({ seq }, i) => seq !== first[0].seq + i);
  return (hasGap ? await read() : first).map((record) => {
    const { seq, kind, bundle, data } = record;
    const good = isGood(world, record);
    // A copy, since a part of a row would take the whole row along to another thread.
    return { seq, kind, bundle, data: new Uint8Array(good ? data : []), good };
  });
}

export async function lastStoredSeq(db: Database, world: number): Promise<number> {
  return (await journalReads.tail(db, world)).nextSeq - 1;
}

export const journalReads = {
  /** What recovery starts from. */
  async tail(db: Database, world: number): Promise<JournalTail> {
    const snapshots = db.selectFrom('journal').select('seq').where('world_id', '=', world).where(IS_SNAPSHOT);
    let nextSeq = 1;
    for (const { seq: from } of await snapshots.orderBy('seq', 'desc').execute()) {
      const [first, ...rest] = await recordsFrom(db, world, from);
      // It was pruned since it was listed.
      if (first?.seq !== from) continue;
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
      return { level: await levelAt(db, world, from), records, nextSeq, damaged };
    }
    return { level: await levelAt(db, world, 0), records: [], nextSeq, damaged: nextSeq > 1 ? [nextSeq - 1] : [] };
  },

  /** The same, if there is little to read. A world that wakes then need not wait for the thread of slow reads to start. */
  async shortTail(db: Database, world: number): Promise<JournalTail | undefined> {
    const { rows } = await sql<{ bytes: number | null }>`select sum(${RECORD_BYTES}) as bytes from journal
      where world_id = ${world} and seq >= (select last_snapshot from worlds where id = ${world})`.execute(db);
    return (rows[0].bytes ?? 0) > SHORT_TAIL_BYTES ? undefined : journalReads.tail(db, world);
  },

  levelAt,

  /** All that is kept of a world, less any damaged records. `level` is the first's, and a record that changed it has the next. */
  async history(
    db: Database,
    world: number,
  ): Promise<{ level: Uint8Array; records: (StoredRecord & { level?: Uint8Array })[] }> {
    const records = (await recordsFrom(db, world, 0)).filter(({ good }) => good);
    const levels = new Map((await levelChanges(db, world)).map(({ seq, level }) => [seq, { level }]));
    return {
      level: await levelAt(db, world, records[0]?.seq ?? 0),
      records: records.map(({ good: _good, ...record }, i) => (i ? { ...record, ...levels.get(record.seq) } : record)),
    };
  },
};

async function endJournal(db: Database, world: number, ending: LateEnding['ending']): Promise<void> {
  // A killed world is marked as ended before its last records come, and may have been pruned in between.
  const kept = await db.selectFrom('worlds').select('id').where('id', '=', world).forUpdate().executeTakeFirst();
  if (kept) await worldWrites.endWorld(db, world, ending);
  await returnMail(db, world);
  if (kept) return;
  await db.deleteFrom('journal').where('world_id', '=', world).execute();
  await prunePlayerNames(db, world, null);
}

/** Notes each world's newest snapshot. The one before it is kept too, in case the newest is found damaged. */
async function noteSnapshots(db: Database, appends: Append[]): Promise<void> {
  const rows = await runOnRows<{ id: number; last_snapshot: number }>(
    db,
    (values) => `select id, last_snapshot from (values ${values}) as given join worlds on id = cast(column1 as bigint)`,
    appends.map(({ world }) => [world]),
  );
  const last = new Map(rows.map(({ id, last_snapshot }) => [id, last_snapshot]));
  const expendable = appends.flatMap(({ world, record }) => {
    const before_seq = last.get(world);
    if (before_seq !== undefined) last.set(world, record.seq);
    return before_seq ? [[world, before_seq, Date.now()]] : [];
  });
  await runOnRows(db, (values) => `insert into expendable (world_id, before_seq, since) values ${values}`, expendable);
  const newest = new Map(appends.map(({ world, record, epoch }) => [world, [world, record.seq, epoch]]));
  await runOnRows(
    db,
    (values) => `update worlds set last_snapshot = cast(column2 as bigint), epoch = cast(column3 as bigint)
      from (values ${values}) as newest where id = cast(column1 as bigint)`,
    [...newest.values()],
  );
}

const isSmallAndPlain = (append: Append): boolean =>
  append.record.kind === 'steps' &&
  append.record.data.length <= MAX_LOGGED_BYTES &&
  !(hasResults(append) || append.changes || append.names?.length || append.ending || append.rewoundTo !== undefined);

/** Gives each record a row, and stores all that comes with it. */
async function storeInRows(db: Database, appends: readonly Append[]): Promise<void> {
  const rows = appends.map(({ world, record }) => ({
    world_id: world,
    seq: record.seq,
    kind: record.kind,
    bundle: record.bundle,
    data: record.data,
    checksum: checksumOf(world, record),
    entries: null,
  }));
  await insertJournalRows(db, rows);
  await addPlayerNames(
    db,
    appends.flatMap(({ world, record: { seq }, names = [] }) =>
      names.map(({ account, name }) => ({ world_id: world, account_id: account, name, seq })),
    ),
  );
  for (const { world, game, rewoundTo } of appends) {
    if (rewoundTo === undefined) continue;
    await undoResults(db, world, game, rewoundTo);
    await undoChanges(db, { world, seq: rewoundTo });
  }
  await storeResults(
    db,
    appends.filter(hasResults).map((results) => ({
      source: { game: results.game, world_id: results.world, seq: results.record.seq },
      results,
    })),
  );
  await storeChanges(
    db,
    appends.flatMap(({ world, record: { seq }, changes }) => (changes ? { world, seq, changes } : [])),
  );
  const snapshots = appends.filter(({ record }) => record.kind !== 'steps');
  await noteSnapshots(db, snapshots);
  for (const { world, ending } of appends) if (ending) await endJournal(db, world, ending);
}

export const journalWrites = {
  /** A record may go to the log only if it `follows` its world's last, since the log has no key to refuse it by. */
  async append(db: Database, appends: readonly Append[], follows?: (append: Append) => boolean): Promise<void> {
    const logged: Append[] = [];
    const others: Append[] = [];
    for (const append of appends) (isSmallAndPlain(append) && follows?.(append) ? logged : others).push(append);
    await addToLog(db, logged);
    if (others.length) await storeInRows(db, others);
  },

  /** It may be asked again after a failure, and its results count once. */
  async endLate(db: Database, late: LateEnding): Promise<void> {
    if (!(await isFromOwner(db, late))) return;
    const source = { game: late.game, world_id: late.world, seq: LATE };
    if (hasResults(late))
      await storeResults(db, [{ source, results: { ...late, resentFrom: late.resentFrom ?? LATE } }]);
    const { world, changes } = late;
    const hasPosted = db.selectFrom('mail').select('id').where('from_world', '=', world).where('from_seq', '=', LATE);
    if (changes && !(await hasPosted.executeTakeFirst()))
      await storeChanges(db, [{ world, seq: LATE, changes: { ...changes, level: undefined } }]);
    await endJournal(db, late.world, late.ending);
  },
};
