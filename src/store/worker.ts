import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { isPostgresUrl } from './postgres/url.js';
import type { Opened, OpenOptions, Query } from './queries/queries.js';
import type { Answer } from './query-queue.js';
import { holdingRoutineAppends } from './routine-appends.js';
import { sqliteBackend } from './sqlite/lanes.js';

// The entry point of the thread that owns the database. A message of `null` closes it.

const port = parentPort as MessagePort;
const { location, options } = workerData as { location: string; options: OpenOptions };
const answer: Answer = (results) => port.postMessage(results);

async function serve(): Promise<Opened> {
  const open = isPostgresUrl(location) ? (await import('./postgres/backend.js')).postgresBackend : sqliteBackend;
  const backend = holdingRoutineAppends(await open(location, options, answer));
  port.on('message', (queries: Query[] | null) => {
    if (queries) backend.ask(queries);
    // This ends the thread alone, which a socket to a server that has vanished would keep alive.
    else void backend.close().finally(() => process.exit());
  });
  return { warning: backend.warning };
}

port.postMessage(await serve().catch((error: Error): Opened => ({ error: error.message })));
