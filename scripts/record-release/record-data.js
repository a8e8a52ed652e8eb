import { deepStrictEqual } from 'node:assert';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { throwawayPostgres } from '../throwaway/postgres.js';

const STOPS = { crash: 'SIGKILL', stop: 'SIGTERM' };

const flagsOf = (settings) =>
  Object.entries(settings).map(([key, value]) => `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}=${value}`);

async function outputOf(program, args, input) {
  const run = promisify(execFile)(program, args, { maxBuffer: 2 ** 28 });
  run.child.stdin.end(input);
  return (await run).stdout;
}

/** Starts `tickwell serve`, and waits until it is ready. */
function serve(cli, flags) {
  const all = [
    'serve',
    '--port',
    '0',
    '--http-port',
    '0',
    '--hosts',
    '1',
    '--log-format',
    'text',
    '--no-shed-load',
    '--stuck-ms',
    '60000',
  ];
  const child = spawn(process.execPath, [cli, ...all, ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  process.once('exit', () => child.kill('SIGKILL'));
  const stop = (signal) => child.kill(signal) && closed;
  return new Promise((resolve, reject) => {
    let log = '';
    closed.then(() => reject(new Error(`The release's server did not start:\n${log}`)));
    child.stdout.on('data', (text) => {
      log += text;
      if (!log.includes('Data in ')) return;
      resolve({ url: /WebSocket at (\S+)\//.exec(log)[1], port: Number(/at port (\d+)/.exec(log)[1]), stop });
    });
  });
}

/** SQL that any client can load, without the commands that only psql knows. */
async function dump(url) {
  const flags = ['--inserts', '--no-owner', '--no-privileges', url];
  const sql = await outputOf('pg_dump', flags);
  return sql.replace(/^\\(un)?restrict .*\n/gm, '');
}

/** Fills a server, stops it, keeps its data, and then records what the release itself finds there. */
async function recordOne({ cli, client, games, scratch, output }, name, signal, database) {
  const data = join(scratch, name);
  const storage = ['--data', data, ...(database ? ['--database', database] : [])];
  const tickwell = (args, input) => outputOf(process.execPath, [cli, ...args, ...storage], input);
  const start = () => serve(cli, [...storage, ...flagsOf(client.SETTINGS), '--games', games]);

  await tickwell(['users', 'add', 'ada', '--role', 'admin'], client.PASSWORD);
  const first = await start();
  const { keys, states, close } = await client.fill(first);
  const left = await states();
  // This is answered once the ticking world has stored all its play so far.
  left.quarry.globals.motto = 'Stored ⛏';
  await tickwell([
    'send',
    String(keys.worlds.quarry),
    'proclaim',
    JSON.stringify({ motto: left.quarry.globals.motto }),
  ]);
  await first.stop(signal);
  close();
  if (database) writeFileSync(output.path(`${name}.sql.gz`), gzipSync(await dump(database), { level: 9 }));
  else output.archive(`${name}.tar.gz`, data, ['.']);
  if (name === 'sqlite-stop') {
    const flags = ['--out', output.path('quarry.replay'), '--state'];
    output.json('replay.json', JSON.parse(await tickwell(['replay', String(keys.worlds.quarry), ...flags])));
  }

  const second = await start();
  const { code, report } = await client.visit(second, keys, async () => {});
  await second.stop('SIGTERM');
  deepStrictEqual(report.found, left);
  output.json(`${name}.json`, { keys, storedCode: code.slice(0, 2), report });
}

/** Records data on SQLite and on PostgreSQL, after a crash and after a clean stop. */
export async function recordData(recording) {
  const postgres = await throwawayPostgres();
  try {
    await Promise.all(
      Object.entries(STOPS).flatMap(([stop, signal]) => [
        recordOne(recording, `sqlite-${stop}`, signal),
        postgres.newDatabase().then((url) => recordOne(recording, `postgresql-${stop}`, signal, url)),
      ]),
    );
  } finally {
    await postgres.remove();
  }
}
