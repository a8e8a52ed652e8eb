import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdtempSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { DataFolder } from '../data-folder.js';
import { StoreError } from '../store.js';
import { sqliteDriver } from './driver.js';

export interface BackupSummary {
  readonly accounts: number;
  readonly runningWorlds: number;
  readonly scores: number;
  readonly bytes: number;
}

function reading<Result>(path: string, read: (database: Sqlite.Database) => Result): Result {
  const database = new (sqliteDriver())(path, { readonly: true, fileMustExist: true });
  try {
    return read(database);
  } finally {
    database.close();
  }
}

function sync(path: string): void {
  const file = openSync(path, 'r+');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

function checked(path: string): BackupSummary {
  return reading(path, (copy) => {
    const verdict = copy.pragma('quick_check(1)', { simple: true });
    if (verdict !== 'ok') throw new Error(`The copy is damaged: ${verdict}`);
    const count = (rows: string): number => copy.prepare(`select count(*) from ${rows}`).pluck().get() as number;
    return {
      accounts: count('accounts'),
      runningWorlds: count('worlds where ended_at is null'),
      scores: count('scores'),
      bytes: statSync(path).size,
    };
  });
}

/**
 * Makes a new data folder that is as another was at one commit. It reads in one transaction of its own, so a server
 * that has the folder open writes on meanwhile. The new folder appears only once it is whole.
 */
export function backUp(from: DataFolder, to: DataFolder): BackupSummary {
  const format = from.checkFormat();
  if (existsSync(to.path)) throw new StoreError(`${to.path} exists already. Name a new folder for the backup`);
  if (!existsSync(dirname(to.path)))
    throw new StoreError(`There is no folder ${dirname(to.path)} to put the backup in`);
  let draft: DataFolder | undefined;
  try {
    draft = new DataFolder(mkdtempSync(`${to.path}.unfinished-`));
    const { database, formatFile, path } = draft;
    reading(from.database, (source) => source.prepare('vacuum into ?').run(database));
    sync(database);
    writeFileSync(formatFile, `${format}\n`, { flush: true });
    const summary = checked(database);
    renameSync(path, to.path);
    return summary;
  } catch (error) {
    if (draft) rmSync(draft.path, { recursive: true, force: true });
    throw new StoreError(`Cannot back ${from.path} up to ${to.path}: ${(error as Error).message}`);
  }
}
