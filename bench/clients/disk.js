// Plays a load, and measures what the server and its database write meanwhile.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { sql } from 'kysely';
import { storedBytes } from '../../dist/store/journal/stored-size.js';
import { withDatabase } from '../harness/databases.js';
import { gather, steerAll } from './crowd.js';
import { Tally } from './tally.js';
import { counter } from './tickwell.js';

/**
 * What the whole machine has sent to its disks, with the file system's own journal. Linux's count for one process is of
 * the memory that it has made dirty, which can be a hundred times what it wrote there.
 */
function bytesWritten() {
  execFileSync('sync');
  return 1024 * Number(/^pgpgout (\d+)/m.exec(readFileSync('/proc/vmstat', 'utf8'))[1]);
}

async function read(db, { load: { database } }) {
  const one = async (query) => (await query.execute(db)).rows[0].n;
  // A window is shorter than the time between PostgreSQL's own checkpoints, which write most of its pages.
  if (database.url) await sql`checkpoint`.execute(db);
  return {
    at: performance.now(),
    disk: bytesWritten(),
    wal: database.url ? await one(sql`select pg_current_wal_lsn() - '0/0' as n`) : undefined,
    stored: await storedBytes(db),
    journal: await one(sql`select (select sum(length(data)) from journal)
      + (select coalesce(sum(length(data)), 0) from journal_log) as n`),
  };
}

/** A new PostgreSQL fills each file of its WAL with zeros first. One that has run a while uses old files again. */
async function ageWal(db) {
  for (let files = 0; files < 4; files++)
    await sql`select pg_logical_emit_message(false, '', ''), pg_switch_wal()`.execute(db);
}

/** Megabytes a minute. */
export default async function disk(job) {
  const { load, folder } = job;
  const tally = new Tally();
  const clients = await gather(load.worlds * load.players, () => counter(job, tally.meter()));
  await gather(clients.length, (index) => clients[index].join());
  steerAll(clients, load, tally);
  await pause(job.warmup * 1000);
  const measure = async (db) => {
    if (load.database.url) await ageWal(db);
    const from = await read(db, job);
    await pause(job.seconds * 1000);
    const to = await read(db, job);
    const rate = (name) => (to[name] - from[name]) / 2 ** 20 / ((to.at - from.at) / 60_000);
    return { diskMb: rate('disk'), walMb: to.wal && rate('wal'), storedMb: rate('stored'), journalMb: rate('journal') };
  };
  return withDatabase(load.database, join(folder, 'data'), measure, { readonly: true });
}
