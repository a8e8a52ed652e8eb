import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { systemClock } from '../base/clock.js';
import { listenPrivately } from '../base/private-port.js';
import { type Drain, type HostOptions, type HostsOpened, JournalPipes } from './hosts/journal-pipes.js';
import { isPostgresUrl } from './postgres/url.js';
import type { Opened, OpenOptions, Query } from './queries/queries.js';
import type { Answer, Backend } from './query-queue.js';
import { sqliteBackend } from './sqlite/lanes.js';

// The entry point of the thread that owns the database. A message of `null` closes it.

const port = parentPort as MessagePort;
const { location, options } = workerData as { location: string; options: OpenOptions & HostOptions };
let backend: Backend;
const journals = new JournalPipes(systemClock, (queries) => backend.ask(queries));

const answer: Answer = (results, news) => {
  const ours = journals.answer(results);
  if (ours.length) port.postMessage(ours);
  for (const each of news) port.postMessage(each);
};

function take(message: Query[] | Drain | null): void {
  if (Array.isArray(message)) backend.ask(message);
  else if (message) void journals.drain(message.host).then((value) => port.postMessage([{ id: message.id, value }]));
  // This ends the thread alone, which a socket to a server that has vanished would keep alive.
  else void backend.close().finally(() => process.exit());
}

async function serve(): Promise<Opened & HostsOpened> {
  const open = isPostgresUrl(location) ? (await import('./postgres/backend.js')).postgresBackend : sqliteBackend;
  backend = await open(location, options, answer);
  port.on('message', take);
  const { hostSecret } = options;
  const hostPort = hostSecret ? await listenPrivately(hostSecret, (stream, host) => journals.accept(stream, host)) : 0;
  return { warning: backend.warning, hostPort };
}

port.postMessage(await serve().catch((error: Error): Opened => ({ error: error.message })));
