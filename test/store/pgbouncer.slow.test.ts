import { sql } from 'kysely';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectTo } from '../../src/store/postgres/connection.js';
import { add, answering, ledgers, playerOn, throughRestart } from '../fixtures/ledger.js';
import { blocksOf } from '../support/manual.js';
import { scratchFolder, serverProcess, tickwell } from '../support/process/servers.js';
import { connectionTo, storeAt } from '../support/services/databases.js';
import { natsServer } from '../support/services/nats.js';
import { pgBouncerBefore } from '../support/services/pgbouncer.js';
import { postgresForFile, runSql } from '../support/services/postgres.js';

const database = postgresForFile();

async function pooled(context, ...settings: string[]) {
  const { url: direct } = await database(context);
  return { direct, ...(await pgBouncerBefore(context, direct, ...settings)) };
}

function connectionWith(url: string, limits: object) {
  const db = connectTo(url, { connectMs: 60_000, statementMs: 60_000, ...limits });
  onTestFinished(() => db.destroy());
  return db;
}

async function settingsOf(db) {
  const { rows } = await sql`select name, setting from pg_settings where source = 'session'`.execute(db);
  return Object.fromEntries(rows.map(({ name, setting }) => [name, setting]));
}

test('every setting is in force for the first statement, and again on a new connection', async (context) => {
  const { url, restart } = await pooled(context);
  const db = connectionWith(url, { statementMs: 54_321 });
  const expected = {
    statement_timeout: '54321',
    idle_in_transaction_session_timeout: '1500',
    default_transaction_isolation: 'read committed',
    tcp_keepalives_idle: '4',
    application_name: 'tickwell',
  };
  expect(await settingsOf(db)).toMatchObject(expected);
  await restart();
  expect(await settingsOf(db).catch(() => settingsOf(db))).toMatchObject(expected);
});

test('PostgreSQL itself ends a slow statement, and a frozen transaction', async (context) => {
  const { url, direct } = await pooled(context);
  // The client's own limit would end the statement too.
  const hasty = connectionWith(`${url}?query_timeout=60000`, { statementMs: 300 });
  await expect(sql`select pg_sleep(100)`.execute(hasty)).rejects.toThrow('took too long to answer');
  const frozen = connectionWith(url, { idleInTransactionMs: 100 }).transaction();
  const freezing = frozen.execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(1)`.execute(transaction);
    await runSql(direct, 'select pg_advisory_xact_lock(1)');
  });
  await expect(freezing).rejects.toThrow('PostgreSQL cannot be reached');
});

test('settings in the URL and in PGOPTIONS pass too', async (context) => {
  const { url } = await pooled(context);
  const options = encodeURIComponent(String.raw`-c search_path=a,\ b --work-mem=5MB -cstatement_timeout=1`);
  expect(
    await settingsOf(connectionTo(`${url}?lock_timeout=7000&statement_timeout=8000&options=${options}`)),
  ).toMatchObject({
    search_path: 'a, b',
    work_mem: '5120',
    lock_timeout: '7000',
    statement_timeout: '8000',
  });
  vi.stubEnv('PGOPTIONS', '-c work_mem=6MB');
  expect(await settingsOf(connectionTo(url))).toMatchObject({ work_mem: '6144' });
  await expect(storeAt(`${url}?options=-e`)).rejects.toThrow('each as -c name=value');
});

test('a server imports, plays, keeps others out, recovers and replays through it', async (context) => {
  const { url, restart } = await pooled(context);
  const onSqlite = await serverProcess(...ledgers({}).flags);
  const { seat } = await playerOn(onSqlite);
  await add(seat);
  await onSqlite.stop('SIGTERM');
  expect(await tickwell('import', '--data', onSqlite.data, '--database', url).exited).toMatchObject({ code: 0 });
  const start = () => throughRestart([seat], () => serverProcess(...onSqlite.again, '--database', url));
  const first = await start();
  await answering(seat);
  await add(seat);
  await expect(storeAt(url)).rejects.toThrow('another server has it open');
  await restart();
  await answering(seat);
  await add(seat);
  await first.stop();
  const second = await start();
  expect(seat.state.globals.total).toBe(3);
  await second.stop('SIGTERM');
  const run = async (...args) => (await tickwell(...args, '--database', url).exited).all;
  expect(await run('replay', '1')).toContain('state hashes match');
  expect(await run('users', 'list', '--data', scratchFolder())).toContain('mario');
  expect(await run('backup', scratchFolder())).toContain('pg_dump');
});

test('a cluster plays through it, and a dead host loses its worlds', async (context) => {
  const [{ url }, nats] = [await pooled(context), await natsServer(context)];
  const flags = [...ledgers({}).flags, '--database', url, '--nats', nats.url, '--hosts', '1'];
  const host = await serverProcess(...flags, '--role', 'host');
  const { seat } = await playerOn(await serverProcess(...flags, '--role', 'gateway'));
  await answering(seat);
  await add(seat, 2);
  await throughRestart([seat], () => host.stop().then(() => serverProcess(...flags, '--role', 'host')));
  await answering(seat);
  expect(seat.state.globals.total).toBe(2);
});

test.for([
  'pool_mode = transaction',
  'pool_mode = transaction, server_round_robin = 1',
  'pool_mode = transaction, default_pool_size = 1',
  'pool_mode = statement',
])('%s is refused, and nothing is left in its sessions', async (settings, context) => {
  const { url, direct } = await pooled(context, ...settings.split(', '));
  await Promise.all([1, 2, 3].map(() => runSql(url, 'select pg_sleep(0.02)')));
  for (const options of [{}, { shared: true }, { command: true }])
    await expect(storeAt(url, options)).rejects.toThrow(/transaction mode.*Set pool_mode = session/);
  expect(await runSql(url, 'show statement_timeout')).toEqual([{ statement_timeout: '0' }]);
  expect(await runSql(direct, "select from pg_tables where schemaname = 'public'")).toEqual([]);
});

test("PgBouncer takes the manual's settings", async (context) => {
  const settings = blocksOf('docs/guides/postgresql.md', 'ini')[0].replace('[pgbouncer]\n', '');
  expect(await settingsOf(connectionTo((await pooled(context, settings)).url))).toHaveProperty('statement_timeout');
});

test('a pool that is used up is named as the cause', async (context) => {
  const { url } = await pooled(context, 'default_pool_size = 1');
  await sql`select 1`.execute(connectionTo(url));
  await expect(sql`select 1`.execute(connectionWith(url, { connectMs: 1000 }))).rejects.toThrow('pool_size of 10');
});
