import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { runnerOn } from './group-commit.js';
import { migrate } from './migrations/migrations.js';
import { isPostgresUrl } from './postgres/url.js';
import type { Opened, OpenOptions, Query } from './queries/queries.js';
import { type Answer, type Backend, QueryQueue } from './query-queue.js';
import { openSqlite } from './sqlite/backend.js';

// The entry point of the thread that owns the database. A message of `null` closes it.

const port = parentPort as MessagePort;
const { location, options } = workerData as { location: string; options: OpenOptions };
const answer: Answer = (results) => port.postMessage(results);

async function sqliteBackend(): Promise<Backend> {
  const { db, warning } = openSqlite(location, !!options.readonly);
  if (!options.readonly) await migrate(db);
  const queue = new QueryQueue(runnerOn(db), answer);
  return {
    warning,
    ask(queries) {
      for (const query of queries) queue.add(query);
    },
    close: () => queue.done.then(() => db.destroy()),
  };
}

async function serve(): Promise<Opened> {
  const backend = isPostgresUrl(location)
    ? await (await import('./postgres/backend.js')).postgresBackend(location, options, answer)
    : await sqliteBackend();
  port.on('message', (queries: Query[] | null) => {
    if (queries) backend.ask(queries);
    // This ends the thread alone, which a socket to a server that has vanished would keep alive.
    else void backend.close().finally(() => process.exit());
  });
  return { warning: backend.warning };
}

port.postMessage(await serve().catch((error: Error): Opened => ({ error: error.message })));
