import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { DATA_FORMAT } from '../../src/store/data-format.js';
import { connectTo } from '../../src/store/postgres/connection.js';
import { StoreUnavailable } from '../../src/store/store.js';
import { faultyWire } from '../support/in-memory/faulty-wire.js';
import { connectionTo, storeAt } from '../support/services/databases.js';
import { postgresForFile, runSql } from '../support/services/postgres.js';
import { until } from '../support/until.js';
import { addGuests, addWorld, board, KILLED, member, record, seqsOf } from './writes.js';

const database = postgresForFile();
const HERE = 'database = (select oid from pg_database where datname = current_database())';
const serverLocks = async (url: string) =>
  (await runSql(url, `select from pg_locks where locktype = 'advisory' and granted and ${HERE}`)).length;
const waiting = async (url: string) =>
  (await runSql(url, "select from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()"))
    .length;

test('a write applies once, whether its commit or only the answer was lost', async (context) => {
  const { url } = await database(context);
  const wire = await faultyWire(url);
  const store = await storeAt(wire.url);
  const [[account], world] = [await addGuests(store, 1), await addWorld(store)];
  for (const [i, lose] of (['commit', 'answer'] as const).entries()) {
    wire.breakCommit('"scores"', lose);
    const scoring = record(world, i + 1, 'snapshot', { scores: [{ account, points: 1 }] });
    expect(await store.query('append', [scoring])).toEqual([true]);
    wire.breakCommit('insert into "accounts"', lose);
    expect(await store.query('register', member(lose))).toMatchObject({ name: lose });
  }
  expect([wire.lostCommits, await board(store)]).toEqual([4, [[account, 2, 2]]]);
});

test('when packets vanish, queries fail as unavailable, and work again afterwards', async (context) => {
  const { url } = await database(context);
  const wire = await faultyWire(url);
  const store = await storeAt(wire.url, { timeoutMs: 400 });
  const works = () => until(() => Promise.all([store.query('addGuest'), store.query('worlds')]).catch(() => false));
  await works();
  wire.state = 'silent';
  // If each of these waited its turn to time out, they would outlast the test.
  const asked = Array.from({ length: 1000 }, (_, id) => [store.query('addGuest'), store.query('accountById', id)]);
  const errors = await Promise.all([...asked.flat(), store.query('worlds')].map((query) => query.catch((e) => e)));
  expect(errors.filter((error) => !(error instanceof StoreUnavailable))).toEqual([]);
  expect(errors[0].message).toMatch(/^PostgreSQL cannot be reached/);
  wire.state = 'up';
  expect(await works()).toHaveLength(2);
});

test('the records, snapshots and results of 1,000 worlds take a few statements', async (context) => {
  const { url } = await database(context);
  const wire = await faultyWire(url);
  const store = await storeAt(wire.url);
  await runSql(
    url,
    `insert into accounts (kind, role, created_at) select 'guest', 'player', 0 from generate_series(1, 1000)`,
  );
  await runSql(
    url,
    `insert into worlds (game, kind, epoch, last_snapshot, created_at, level) select 'g', 'run', 0, 1, 0, '' from generate_series(1, 1000)`,
  );
  const ids = Array.from({ length: 1000 }, (_, i) => i + 1);
  const statementsOf = async (recordOf) => {
    wire.statements = 0;
    await Promise.all(ids.map((id) => store.query('append', [recordOf(id)])));
    return wire.statements;
  };
  // The bounds leave room for a slow machine to try each transaction several times.
  expect(await statementsOf((id) => record(id, 2))).toBeLessThan(20);
  const results = (account) => ({
    scores: [{ account, points: 1 }],
    saves: [{ account, data: Uint8Array.of(1) }],
    rankings: [[[account], [1001 - account]]],
  });
  expect(await statementsOf((id) => record(id, 3, 'checkpoint', results(id)))).toBeLessThan(130);
  const counts = ['scores', 'saved', 'ratings', 'expendable'].map(
    (table) => `(select count(*) from ${table}) as ${table}`,
  );
  expect(await runSql(url, `select ${counts}`)).toEqual([
    { scores: 1000, saved: 1000, ratings: 1000, expendable: 1000 },
  ]);
});

test('a read and a prune that are held up hold up no journal and no account', async (context) => {
  const { url } = await database(context);
  const store = await storeAt(url);
  const [ended, world] = [await addWorld(store), await addWorld(store)];
  await store.query('endWorld', ended, KILLED);
  const blocker = await connectionTo(url).startTransaction().execute();
  await sql`lock table standings, expendable`.execute(blocker);
  const held = Promise.all([board(store), store.query('prune', Date.now() + 1000, 0)]);
  await until(async () => (await waiting(url)) === 2);
  expect(await store.query('append', [record(world, 1)])).toEqual([true]);
  expect([await seqsOf(store, world), await addGuests(store, 1), await waiting(url)]).toEqual([[1], [1], 2]);
  await blocker.rollback().execute();
  await held;
});

test("a frozen process's transaction is ended, and others go on", async (context) => {
  const { url } = await database(context);
  const store = await storeAt(url);
  const [account] = await addGuests(store, 1);
  const frozen = connectTo(url, { connectMs: 60_000, statementMs: 60_000 });
  const freezing = frozen.transaction().execute(async (transaction) => {
    await transaction.updateTable('accounts').set({ role: 'admin' }).execute();
    await store.query('changeGuest', account, { name: 'toad' });
  });
  await expect(freezing).rejects.toThrow(StoreUnavailable);
  const { rows } = await sql`show idle_in_transaction_session_timeout`.execute(frozen).finally(() => frozen.destroy());
  expect(rows).toEqual([{ idle_in_transaction_session_timeout: '1500ms' }]);
  expect(await runSql(url, 'select role from accounts')).toEqual([{ role: 'player' }]);
});

test('a write that loses a deadlock is run again', async (context) => {
  const { url } = await database(context);
  const store = await storeAt(url);
  const [[a], world] = [await addGuests(store, 1), await addWorld(store)];
  const rival = await connectionTo(url).startTransaction().execute();
  await sql`set local deadlock_timeout = '1h'`.execute(rival);
  // The store's session looks for a deadlock once, a second into its wait, so the circle is closed before it waits.
  const gate = await connectionTo(url).startTransaction().execute();
  await sql`lock table scores`.execute(gate);
  await sql`lock table standings`.execute(rival);
  const scoring = store.query('append', [record(world, 1, 'snapshot', { scores: [{ account: a, points: 1 }] })]);
  await until(async () => (await waiting(url)) === 1);
  const closing = sql`select from accounts where id = ${a} for update`.execute(rival);
  await until(async () => (await waiting(url)) === 2);
  await gate.rollback().execute();
  await closing;
  await rival.rollback().execute();
  expect([await scoring, await board(store)]).toEqual([[true], [[a, 1, 1]]]);
});

test('a lone server keeps out all others, after a restart of PostgreSQL too', async (context) => {
  const { postgres, url } = await database(context);
  const store = await storeAt(url);
  await postgres.restart('immediate');
  await until(() => serverLocks(url));
  const refusals = [{}, { shared: true }, { command: true }].map((options) =>
    storeAt(url, options).catch(({ message }) => message),
  );
  for (const message of await Promise.all(refusals)) expect(message).toMatch(/another server has it open/);
  expect(await addGuests(store, 1)).toHaveLength(1);
});

test('a server that was cut off goes on after a command, but never after another server', async (context) => {
  const { url } = await database(context);
  const wire = await faultyWire(url);
  const old = await storeAt(wire.url);
  const whileCutOff = async (options) => {
    wire.cut();
    await until(async () => !(await serverLocks(url)));
    await (await storeAt(url, options)).close();
    wire.state = 'up';
  };
  await whileCutOff({ command: true });
  expect(await addGuests(old, 1)).toEqual([1]);
  await whileCutOff({});
  await expect(addWorld(old)).rejects.toThrow('another server took over');
  await expect(old.query('addGuest')).rejects.toThrow('another server took over');
  expect(await addWorld(await storeAt(url))).toBe(1);
});

test('nodes that migrate and write at once lose nothing, and double nothing', async (context) => {
  const { url } = await database(context);
  const nodes = await Promise.all([1, 2, 3].map(() => storeAt(url, { shared: true })));
  const [store] = nodes;
  const onAll = (action) => Promise.all(nodes.map(action));
  const refused = expect(storeAt(url)).rejects.toThrow('another server has it open');
  expect(await runSql(url, 'select from kysely_migration')).toHaveLength(DATA_FORMAT);

  const [a, b] = await addGuests(store, 2);
  const worlds = await onAll((node) => addWorld(node));
  for (let round = 1; round <= 10; round++) {
    expect((await onAll((node) => node.query('register', member(`name${round}`)))).filter(Boolean)).toHaveLength(1);
    const names = [{ name: `user${round}`, name_key: `user${round}` }];
    const external = await onAll((node) => node.query('accountOfSubject', `site ${round}`, names));
    expect(new Set(external.map(({ id }) => id)).size).toBe(1);
    const others = await addGuests(store, 3);
    const mutes = await onAll((node, i) => node.query('mute', a, others[i], round));
    expect(mutes.sort()).toEqual(['muted', 'too-many', 'too-many']);
    await onAll((node, i) => {
      const scores = (i % 2 ? [a, b] : [b, a]).map((account) => ({ account, points: 1 }));
      return node.query('append', [record(worlds[i], round, 'checkpoint', { scores, rankings: [[[a], [b]]] })]);
    });
    await onAll((node) => node.query('prune', Date.now() + 1000, 0));
  }
  expect(await board(store)).toEqual([a, b].map((account) => [account, 30, 30]));
  let rating = 1000;
  for (let wins = 0; wins < 30; wins++) rating += 32 / (1 + 10 ** ((2 * rating - 2000) / 400));
  expect(await store.query('rating', 'g', a)).toBeCloseTo(rating, 6);
  expect(await seqsOf(store, worlds[2])).toEqual([9, 10]);
  await refused;
});

test('the size of a journal too large to read whole is estimated', async (context) => {
  const { url } = await database(context);
  const store = await storeAt(url);
  await runSql(
    url,
    `insert into journal select 1, seq, 'steps', 'a', 0, repeat('x', 872)::bytea from generate_series(1, 20000) as seq`,
  );
  await runSql(
    url,
    'insert into expendable (world_id, before_seq, since) select 1, n * 1000 + 1, 5 from generate_series(1, 20) as n',
  );
  const kept = async (maxBytes: number) => {
    while ((await store.query('prune', 0, maxBytes)).more);
    return (await runSql(url, 'select count(*) as n from journal'))[0].n;
  };
  // The sample's error is about 5%, and these limits are ten times as far.
  expect(await kept(32e6)).toBe(20_000);
  const left = await kept(10e6);
  expect(left > 2000 && left < 16_000, `${left} are left`).toBe(true);
});
