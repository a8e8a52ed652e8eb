import { crc32 } from 'node:zlib';
import type { Tables } from '../tables.js';

// Small records of steps are stored many to a row: their bytes one after another in `data`, and an entry for each in
// `entries`. A row of the log has records of any worlds. A pack is a row of the journal, with a run of one world's.
//
//   entry in the log   world (6 bytes), seq (6), length (2), checksum (4)
//   entry in a pack                              length (2), checksum (4)

export interface StoredRecord {
  readonly seq: number;
  readonly kind: 'snapshot' | 'checkpoint' | 'steps';
  readonly bundle: string;
  readonly data: Uint8Array;
}

/** A record as it was read, which may have been damaged since its checksum was taken. */
export interface ReadRecord extends StoredRecord {
  readonly checksum: number;
}

export type LogRow = Pick<Tables['journal_log'], 'bundle' | 'checksum' | 'entries' | 'data'>;
type JournalRow = Tables['journal'];

const ID_BYTES = 6;
const KEY_BYTES = 2 * ID_BYTES;
const PACK_ENTRY_BYTES = 6;
const LOG_ENTRY_BYTES = KEY_BYTES + PACK_ENTRY_BYTES;

export function checksumOf(world: number, { seq, kind, bundle, data }: StoredRecord): number {
  return crc32(data, crc32(`${world} ${seq} ${kind} ${bundle}`));
}

export const isGood = (world: number, record: ReadRecord): boolean =>
  record.data instanceof Uint8Array && record.checksum === checksumOf(world, record);

/** SQLite lets a damaged column hold any type. */
const bytesOf = (value: unknown): Buffer => (Buffer.isBuffer(value) ? value : Buffer.alloc(0));

/** The records must have the same bundle. */
export function logRowOf(records: readonly { world: number; record: StoredRecord }[]): LogRow {
  const entries = Buffer.allocUnsafe(records.length * LOG_ENTRY_BYTES);
  const data = Buffer.allocUnsafe(records.reduce((sum, { record }) => sum + record.data.length, 0));
  let entry = 0;
  let start = 0;
  for (const { world, record } of records) {
    entry = entries.writeUIntLE(world, entry, ID_BYTES);
    entry = entries.writeUIntLE(record.seq, entry, ID_BYTES);
    entry = entries.writeUInt16LE(record.data.length, entry);
    entry = entries.writeUInt32LE(checksumOf(world, record), entry);
    data.set(record.data, start);
    start += record.data.length;
  }
  return { bundle: records[0].record.bundle, checksum: crc32(entries), entries, data };
}

/** One record in a row of the log. It makes no object for each, since a fold goes through tens of thousands. */
class LogCursor {
  world = 0;
  seq = 0;
  length = 0;
  private entry = -LOG_ENTRY_BYTES;
  private start = 0;
  private readonly entries: Buffer;
  private readonly data: Buffer;
  private readonly isWhole: boolean;

  constructor(private readonly row: LogRow) {
    this.entries = bytesOf(row.entries);
    this.data = bytesOf(row.data);
    this.isWhole = crc32(this.entries) === row.checksum;
  }

  /** A damaged entry may name any world and `seq`. Its record is passed over, and so is found missing. */
  next(): boolean {
    do {
      this.entry += LOG_ENTRY_BYTES;
      if (this.entry + LOG_ENTRY_BYTES > this.entries.length) return false;
      this.start += this.length;
      this.world = this.entries.readUIntLE(this.entry, ID_BYTES);
      this.seq = this.entries.readUIntLE(this.entry + ID_BYTES, ID_BYTES);
      this.length = this.entries.readUInt16LE(this.entry + KEY_BYTES);
    } while (!this.isWhole && !isGood(this.world, this.record()));
    return true;
  }

  record(): ReadRecord {
    const data = this.data.subarray(this.start, this.start + this.length);
    const checksum = this.entries.readUInt32LE(this.entry + KEY_BYTES + 2);
    return { seq: this.seq, kind: 'steps', bundle: this.row.bundle, data, checksum };
  }

  /** A loop is faster than a native copy for so few bytes. The checksum goes unchecked, and so finds any damage later. */
  copyTo(run: Run): void {
    const { entries, data } = run;
    for (let i = KEY_BYTES; i < LOG_ENTRY_BYTES; i++) entries[run.entriesAt++] = this.entries[this.entry + i];
    for (let i = 0; i < this.length; i++) data[run.dataAt++] = this.data[this.start + i];
  }
}

export function recordsInLog(rows: Iterable<LogRow>, world: number): ReadRecord[] {
  const records: ReadRecord[] = [];
  for (const row of rows)
    for (const cursor = new LogCursor(row); cursor.next(); ) if (cursor.world === world) records.push(cursor.record());
  return records;
}

const UNSIZED = Buffer.alloc(0);

/** A pack in the making. */
class Run {
  count = 0;
  bytes = 0;
  entries = UNSIZED;
  data = UNSIZED;
  entriesAt = 0;
  dataAt = 0;

  constructor(
    readonly world: number,
    readonly seq: number,
    readonly bundle: string,
  ) {}
}

/** The records of these rows, which are oldest first, as packs. */
export function packsOf(rows: readonly LogRow[]): JournalRow[] {
  const runs: Run[] = [];
  const newest = new Map<number, Run>();
  const runOfEach: Run[] = [];
  for (const row of rows) {
    for (const cursor = new LogCursor(row); cursor.next(); ) {
      let run = newest.get(cursor.world);
      if (!run || run.seq + run.count !== cursor.seq || run.bundle !== row.bundle) {
        run = new Run(cursor.world, cursor.seq, row.bundle);
        newest.set(run.world, run);
        runs.push(run);
      }
      run.count++;
      run.bytes += cursor.length;
      runOfEach.push(run);
    }
  }
  for (const run of runs) {
    run.entries = Buffer.allocUnsafe(run.count * PACK_ENTRY_BYTES);
    run.data = Buffer.allocUnsafe(run.bytes);
  }
  let i = 0;
  for (const row of rows) for (const cursor = new LogCursor(row); cursor.next(); ) cursor.copyTo(runOfEach[i++]);
  return runs.map(({ world, seq, bundle, count, entries, data }) => ({
    world_id: world,
    seq,
    kind: 'steps',
    bundle,
    checksum: count,
    data,
    entries,
  }));
}

/** The one record of a row of the journal, or all of a pack's. */
export function recordsInRow(row: JournalRow): ReadRecord[] {
  const { seq, kind, bundle, checksum } = row;
  if (!row.entries) return [{ seq, kind, bundle, checksum, data: row.data }];
  const [entries, data] = [bytesOf(row.entries), bytesOf(row.data)];
  const records: ReadRecord[] = [];
  for (let entry = 0, start = 0; entry + PACK_ENTRY_BYTES <= entries.length; entry += PACK_ENTRY_BYTES) {
    const bytes = data.subarray(start, (start += entries.readUInt16LE(entry)));
    records.push({ seq: seq + records.length, kind, bundle, data: bytes, checksum: entries.readUInt32LE(entry + 2) });
  }
  // Entries that were cut short would otherwise pass for the end of the journal.
  if (records.length < checksum)
    records.push({ seq: seq + records.length, kind, bundle, data: UNSIZED, checksum: Number.NaN });
  return records;
}

/** A world's records in order, from its first row on. What is logged from before that row has been pruned. */
export function mergeRecords(logged: readonly ReadRecord[], rows: readonly JournalRow[]): ReadRecord[] {
  // A record that was folded between the two reads is in both.
  const bySeq = new Map([...logged, ...rows.flatMap(recordsInRow)].map((record) => [record.seq, record]));
  return [...bySeq.values()].filter(({ seq }) => seq >= rows[0]?.seq).sort((a, b) => a.seq - b.seq);
}
