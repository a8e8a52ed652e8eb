import { join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { STORE_WORKER } from '../../../src/base/package-paths.js';
import { connectTo } from '../../../src/store/postgres/connection.js';
import { UNHURRIED } from '../../../src/store/postgres/schema.js';
import type { OpenOptions } from '../../../src/store/queries/queries.js';
import { openSqlite } from '../../../src/store/sqlite/backend.js';
import { Store } from '../../../src/store/store.js';
import { scratchFolder } from '../process/servers.js';
import { postgresForFile } from './postgres.js';

export const DATABASES = ['SQLite', 'PostgreSQL'] as const;
type Kind = (typeof DATABASES)[number];

/** A store that is closed when the test ends. Unless told otherwise, it outwaits any slow machine. */
export async function storeAt(location: string, options?: OpenOptions) {
  const { store } = await Store.open(STORE_WORKER, location, { timeoutMs: 60_000, ...options });
  onTestFinished(() => store.close());
  return store;
}

/** Kysely on a connection of its own to PostgreSQL, which is closed when the test ends. */
export function connectionTo(url: string) {
  const db = connectTo(url, UNHURRIED);
  onTestFinished(() => db.destroy());
  return db;
}

/** Empty databases of either kind, for tests that run on both. Call this at the top of the file. */
export function databasesForFile() {
  const postgres = postgresForFile();
  return {
    /** For `storeAt`. */
    emptyLocation: async (context: TestContext, kind: Kind) =>
      kind === 'SQLite' ? join(scratchFolder(), 'tickwell.db') : (await postgres(context)).url,
    /** Kysely on a database that has had no migration. */
    emptyDatabase: async (context: TestContext, kind: Kind) =>
      kind === 'SQLite' ? openSqlite(':memory:', false).db : connectionTo((await postgres(context)).url),
  };
}
