import { runnerOn } from '../group-commit.js';
import { migrate } from '../migrations/migrations.js';
import { type OpenOptions, reads } from '../queries/queries.js';
import { type Answer, type Backend, QueryQueue } from '../query-queue.js';
import { openSqlite } from './backend.js';

/** A read by key takes well under 0.1 ms, so a write waits a millisecond or two behind a rush of them. */
const READS_AT_ONCE = 16;

/** Opens SQLite with one lane for writes and one for reads, which take turns on one connection. */
export async function sqliteBackend(path: string, { readonly }: OpenOptions, answer: Answer): Promise<Backend> {
  const { db, warning } = openSqlite(path, !!readonly);
  if (!readonly) await migrate(db);
  const writing = new QueryQueue(runnerOn(db), answer);
  const reading = new QueryQueue(runnerOn(db), answer, [writing], READS_AT_ONCE);
  return {
    warning,
    ask(queries) {
      for (const query of queries) (query.name in reads ? reading : writing).add(query);
    },
    close: () => Promise.all([writing.done, reading.done]).then(() => db.destroy()),
  };
}
