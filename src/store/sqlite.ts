import { existsSync, readFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { Kysely, SqliteDialect } from 'kysely';
import type { Database } from './tables.js';

const WAL_HEADER = 32;
const FRAME_HEADER = 24;

/** How many frames of SQLite's write-ahead log were begun since it was last reset, whole or not. */
function framesBegun(path: string): number {
  const log = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  if (log.length < WAL_HEADER) return 0;
  const salt = log.subarray(16, 24);
  const frameSize = FRAME_HEADER + log.readUInt32BE(8);
  let frames = 0;
  for (let at = WAL_HEADER, n = 1; at < log.length; at += frameSize, n++) {
    if (log.subarray(at + 8, at + 16).equals(salt)) frames = n;
  }
  return frames;
}

export function openSqlite(path: string, readonly: boolean): { db: Database; warning?: string } {
  const begun = readonly ? 0 : framesBegun(`${path}-wal`);
  const database = new Sqlite(path, { readonly, fileMustExist: readonly });
  const db: Database = new Kysely({ dialect: new SqliteDialect({ database }) });
  if (readonly) return { db };
  database.pragma('journal_mode = WAL');
  // A commit then survives the death of the process. The disk is synced at checkpoints, not at each commit.
  database.pragma('synchronous = NORMAL');
  database.pragma('journal_size_limit = 16777216');
  // SQLite drops a torn end of its log without a word, so the frames that it kept are compared with those on disk.
  const [{ log: kept }] = begun ? (database.pragma('wal_checkpoint(PASSIVE)') as { log: number }[]) : [{ log: 0 }];
  const warning = `The journal in ${path} ended in a torn or damaged write. It is recovered to its last good commit`;
  return { db, warning: kept < begun ? warning : undefined };
}
