import { join } from 'node:path';
import { connectTo } from '../../dist/store/postgres/connection.js';
import { UNHURRIED } from '../../dist/store/postgres/schema.js';
import { openSqlite } from '../../dist/store/sqlite/backend.js';
import { findPostgres, throwawayPostgres } from '../../scripts/throwaway/postgres.js';

const KINDS = ['SQLite', 'PostgreSQL'];

/**
 * Runs `measure` on SQLite and on an empty PostgreSQL with its default settings, or on the one that `BENCH_DATABASE`
 * names. It gets `flags` for a server, and for PostgreSQL the `url`.
 */
export async function onEachDatabase(measure) {
  const only = process.env.BENCH_DATABASE?.toLowerCase();
  const kinds = KINDS.filter((kind) => !only || kind.toLowerCase() === only);
  if (!kinds.length) throw new Error(`BENCH_DATABASE must be ${KINDS.join(' or ')}`);
  const figures = {};
  for (const kind of kinds) {
    if (kind === 'SQLite') figures[kind] = await measure({ kind, flags: [] });
    else if (findPostgres()) figures[kind] = await onPostgres(measure);
    else console.error('PostgreSQL is left out: it is not installed. On Debian: apt-get install postgresql');
  }
  return figures;
}

async function onPostgres(measure) {
  const postgres = await throwawayPostgres({ settings: { fsync: 'on', shared_buffers: '128MB' } });
  try {
    const url = await postgres.newDatabase();
    return await measure({ kind: 'PostgreSQL', flags: ['--database', url], url });
  } finally {
    await postgres.remove();
  }
}

/** Runs `use` with a connection of its own to the database of a server whose data folder is `data`. */
export async function withDatabase({ url }, data, use, { readonly = false } = {}) {
  const db = url ? connectTo(url, UNHURRIED) : openSqlite(join(data, 'tickwell.db'), readonly).db;
  try {
    return await use(db);
  } finally {
    await db.destroy();
  }
}
