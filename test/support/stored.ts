import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { mergeRecords, recordsInLog, recordsInRow } from '../../src/store/journal/packing.js';
import { sqliteDriver } from '../../src/store/sqlite/driver.js';
import { decodeStored, encodeStored } from '../../src/world/journal/records.js';

/** Runs one statement on a data folder's database, and returns any rows. */
export function sql(data: string, text: string, ...values: unknown[]) {
  const database = new (sqliteDriver())(join(data, 'tickwell.db'), { readonly: text.startsWith('select') });
  try {
    const statement = database.prepare(text);
    return statement.reader ? statement.all(...values) : void statement.run(...values);
  } finally {
    database.close();
  }
}

export const scoresIn = (data: string, world: number) =>
  sql(data, 'select count(*) as n from scores where world_id = ?', world)[0].n;

export const savedCount = (data: string, account: number) =>
  sql(data, 'select data from saved where account_id = ?', account).map((row) => decodeStored(row.data).count)[0] ?? 0;

/** The records in one world's rows of the journal, and those that it has in the log, which must have been read first. */
export const recordsAmong = (log, rows) => (rows.length ? mergeRecords(recordsInLog(log, rows[0].world_id), rows) : []);

export const recordsIn = (data: string, world: number) =>
  recordsAmong(
    sql(data, 'select * from journal_log'),
    sql(data, 'select * from journal where world_id = ? order by seq', world),
  );

/** Changes a record's bytes and not its checksum. */
export function damage(data: string, world: number, seq: number) {
  const tables = {
    journal_log: (row) => recordsInLog([row], world),
    journal: (row) => (row.world_id === world ? recordsInRow(row) : []),
  };
  const database = new (sqliteDriver())(join(data, 'tickwell.db'));
  // A running server must not fold the record between the read and the write.
  database.exec('begin immediate');
  for (const [table, recordsOf] of Object.entries(tables)) {
    for (const row of database.prepare(`select rowid as at, * from ${table}`).all()) {
      const record = recordsOf(row).find((each) => each.seq === seq);
      if (!record) continue;
      record.data[0] ^= 0xff;
      database.prepare(`update ${table} set data = ? where rowid = ?`).run(row.data, row.at);
    }
  }
  database.exec('commit').close();
}

/** Rewrites every snapshot of a world, with good checksums. */
export function editSnapshots(data: string, world: number, edit: (snapshot) => object) {
  for (const { seq, kind, bundle, data: bytes } of recordsIn(data, world)) {
    if (kind === 'steps') continue;
    const edited = encodeStored(edit(decodeStored(bytes)));
    const checksum = crc32(edited, crc32(`${world} ${seq} ${kind} ${bundle}`));
    sql(data, 'update journal set data = ?, checksum = ? where world_id = ? and seq = ?', edited, checksum, world, seq);
  }
}
