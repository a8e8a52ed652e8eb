import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { DATA_FORMAT } from './data-format.js';
import { sqliteDriver } from './sqlite/driver.js';
import { StoreError } from './store.js';

/** Node's recursive `mkdir` tries for ever where a folder that exists refuses a child with ENOENT, as /proc does. */
function makeFolder(path: string): void {
  if (existsSync(path)) return;
  if (dirname(path) !== path) makeFolder(dirname(path));
  mkdirSync(path, { mode: 0o700 });
}

export class FolderInUse extends StoreError {}

/** The files of a data folder. */
export class DataFolder {
  readonly path: string;
  readonly database: string;
  /** Copies of stored bundles, for hosts to import. */
  readonly bundles: string;
  /** Where the running server can be reached, and the secret that it asks for. */
  readonly control: string;
  readonly formatFile: string;

  constructor(path: string) {
    this.path = resolve(path);
    this.database = join(this.path, 'tickwell.db');
    this.bundles = join(this.path, 'bundles');
    this.control = join(this.path, 'control.json');
    this.formatFile = join(this.path, 'format');
  }

  /** The folder's format, or 0 for a new one. It is in a file of its own, since opening a database changes files. */
  checkFormat(): number {
    const format = existsSync(this.formatFile) ? Number(readFileSync(this.formatFile, 'utf8')) : 0;
    if (!Number.isInteger(format))
      throw new StoreError(`${this.formatFile} does not hold a data format. Is this a Tickwell data folder?`);
    if (format <= DATA_FORMAT) return format;
    throw new StoreError(
      `${this.path} is from a newer Tickwell (data format ${format}; this one reads up to ${DATA_FORMAT}). Upgrade Tickwell, or use another data folder`,
    );
  }

  /** Takes the folder for this process, until the result is called or the process dies. */
  lock(): () => void {
    return this.take(this.checkFormat() < DATA_FORMAT);
  }

  /** Keeps servers out of a folder that is only to be read. No server has had one that lacks the lock's file. */
  lockUnchanged(): () => void {
    this.checkFormat();
    return existsSync(join(this.path, 'lock')) ? this.take(false) : () => {};
  }

  private take(raiseFormat: boolean): () => void {
    const Driver = sqliteDriver();
    let lock: Sqlite.Database | undefined;
    try {
      makeFolder(this.path);
      // An open transaction is a lock that the system drops with the process, on every platform.
      lock = new Driver(join(this.path, 'lock'), { timeout: 0 });
      lock.exec('pragma journal_mode = memory; begin exclusive');
      if (raiseFormat) {
        writeFileSync(`${this.formatFile}.new`, `${DATA_FORMAT}\n`, { flush: true });
        renameSync(`${this.formatFile}.new`, this.formatFile);
      }
      return () => lock?.close();
    } catch (error) {
      lock?.close();
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'SQLITE_BUSY')
        throw new FolderInUse(`Another server has ${this.path} open. Stop it, or use another data folder`);
      throw new StoreError(`Cannot use ${this.path} as the data folder: ${message}`);
    }
  }
}
