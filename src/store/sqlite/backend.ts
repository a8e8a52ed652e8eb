import { existsSync, readFileSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import {
  type DatabaseConnection,
  type Dialect,
  Kysely,
  type SelectModifierNode,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  SqliteQueryCompiler,
} from 'kysely';
import type { DirectAdapter } from '../queries/bulk.js';
import type { Database } from '../tables.js';
import { sqliteDriver } from './driver.js';

const WAL_HEADER = 32;
const FRAME_HEADER = 24;
const MAX_STATEMENTS = 256;

/** How many frames of SQLite's write-ahead log were begun since it was last reset, whole or not. */
function framesBegun(path: string): number {
  const log = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  if (log.length < WAL_HEADER) return 0;
  const salt = log.subarray(16, 24);
  const frameSize = FRAME_HEADER + log.readUInt32BE(8);
  // The header is written with the first frame, so one that matches no frame is itself torn or damaged.
  let frames = 1;
  for (let at = WAL_HEADER, n = 1; at < log.length; at += frameSize, n++) {
    if (log.subarray(at + 8, at + 16).equals(salt)) frames = n;
  }
  return frames;
}

/** How many frames SQLite took from its log. On a full disk it cannot say. */
function framesKept(database: Sqlite.Database): number {
  try {
    return (database.pragma('wal_checkpoint(PASSIVE)') as { log: number }[])[0].log;
  } catch {
    return Infinity;
  }
}

/** The database, with the statements that it has parsed kept for their next use. */
function keepingStatements(database: Sqlite.Database): SqliteDatabase {
  const kept = new Map<string, Sqlite.Statement>();
  return {
    close: () => void database.close(),
    prepare(text) {
      const statement = kept.get(text) ?? database.prepare(text);
      if (kept.size >= MAX_STATEMENTS) kept.clear();
      kept.set(text, statement);
      return statement;
    },
  };
}

function dialectOf(database: Sqlite.Database): Dialect {
  const kept = keepingStatements(database);
  class Driver extends SqliteDriver {
    /** On a full disk SQLite rolls back by itself. A second rollback would fail, and hide the first error. */
    override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
      if (database.inTransaction) await super.rollbackTransaction(connection);
    }
  }
  class Adapter extends SqliteAdapter implements DirectAdapter {
    readonly direct = kept;

    /** Kysely would run migrations outside a transaction, and a crash would leave one half done for ever. */
    override get supportsTransactionalDdl(): boolean {
      return true;
    }
  }
  class Compiler extends SqliteQueryCompiler {
    /** SQLite has one writer at a time, and so no `for update` or other lock of rows. */
    protected override visitSelectModifier(node: SelectModifierNode): void {
      if (!node.modifier || node.modifier === 'Distinct') super.visitSelectModifier(node);
    }
  }
  return Object.assign(new SqliteDialect({ database }), {
    createDriver: () => new Driver({ database: kept }),
    createAdapter: () => new Adapter(),
    createQueryCompiler: () => new Compiler(),
  });
}

export function openSqlite(path: string, readonly: boolean): { db: Database; warning?: string } {
  const begun = readonly ? 0 : framesBegun(`${path}-wal`);
  const database = new (sqliteDriver())(path, { readonly, fileMustExist: readonly });
  const db: Database = new Kysely({ dialect: dialectOf(database) });
  if (readonly) return { db };
  // A commit changes a little of several pages, each of which is written whole. Small pages keep that write small.
  database.pragma('page_size = 1024');
  database.pragma('wal_autocheckpoint = 8000');
  // The system caches the file too, and a commit touches few pages.
  database.pragma('cache_size = -1024');
  database.pragma('journal_mode = WAL');
  // A commit then survives the death of the process. The disk is synced at checkpoints, not at each commit.
  database.pragma('synchronous = NORMAL');
  database.pragma('journal_size_limit = 16777216');
  // SQLite drops a torn end of its log without a word, so the frames that it kept are compared with those on disk.
  const kept = begun && framesKept(database);
  const warning = `The journal in ${path} ended in a torn or damaged write. It is recovered to its last good commit`;
  return { db, warning: kept < begun ? warning : undefined };
}
