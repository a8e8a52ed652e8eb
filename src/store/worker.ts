import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { GroupCommit } from './group-commit.js';
import { migrate } from './migrations.js';
import type { Opened, Query } from './queries.js';
import { openSqlite } from './sqlite.js';

// The entry point of the thread that owns the database. A message of `null` closes it.

const port = parentPort as MessagePort;
const { path, readonly } = workerData as { path: string; readonly: boolean };

async function serve(): Promise<Opened> {
  const { db, warning } = openSqlite(path, readonly);
  if (!readonly) await migrate(db);
  const groups = new GroupCommit(db);
  const waiting: Query[] = [];
  let running = Promise.resolve();
  const runGroup = async (): Promise<void> => {
    await new Promise(setImmediate);
    if (waiting.length) port.postMessage(await groups.run(waiting.splice(0)));
  };
  port.on('message', (queries: Query[] | null) => {
    if (queries) for (const query of queries) waiting.push(query);
    running = running.then(queries ? runGroup : () => db.destroy().finally(() => port.close()));
  });
  return { warning };
}

port.postMessage(await serve().catch((error: Error): Opened => ({ error: error.message })));
