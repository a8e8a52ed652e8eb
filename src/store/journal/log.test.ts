import { Migrator, sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { storeOn } from '../../../test/store/store-on.js';
import { addWorld, inSteps, KILLED, pruneAll, record, seqsOf } from '../../../test/store/writes.js';
import { DATABASES, databasesForFile } from '../../../test/support/services/databases.js';
import { MIGRATIONS, migrate } from '../migrations/migrations.js';
import { MAX_LOGGED_BYTES } from './log.js';
import { checksumOf } from './packing.js';
import { recordsFrom } from './queries.js';

const { emptyDatabase } = databasesForFile();
const soon = () => Date.now() + 60_000;

describe.for(DATABASES)('on %s', (kind) => {
  /** Two worlds, each with a snapshot and then the steps 2 to 4, which took three commits. */
  async function played(context) {
    const db = await emptyDatabase(context, kind);
    await migrate(db);
    const store = storeOn(db);
    const worlds = [await addWorld(store), await addWorld(store)];
    const append = (seq: number, kind = 'steps', more = {}) =>
      store.query(
        'append',
        worlds.map((world) => record(world, seq, kind, more)),
      );
    for (const seq of [1, 2, 3, 4]) await append(seq, seq === 1 ? 'snapshot' : 'steps');
    const count = async (table: string) => (await sql`select 1 from ${sql.table(table)}`.execute(db)).rows.length;
    const rows = async () => ({ log: await count('journal_log'), journal: await count('journal') });
    return { db, store, worlds, append, rows, fold: () => inSteps(store, 'foldLog', soon()) };
  }

  test("a commit's steps take one row, a fold makes one for each world, and readers see no difference", async (context) => {
    const { db, store, worlds, append, rows, fold } = await played(context);
    expect(await rows()).toEqual({ log: 3, journal: 2 });
    await append(5, 'steps', { data: new Uint8Array(MAX_LOGGED_BYTES + 1) });
    await append(6, 'steps');
    await append(7, 'checkpoint');
    await append(8, 'steps', { data: new Uint8Array(MAX_LOGGED_BYTES).fill(8) });
    const next = record(worlds[0], 9);
    await store.query('append', [{ ...next, record: { ...next.record, bundle: 'b' } }, record(worlds[1], 9)]);
    const view = async (reader) => [
      await reader.query('history', worlds[0]),
      await reader.query('tail', worlds[1]),
      await reader.query('stretch', worlds[0], 1, 3),
    ];
    const [history, tail, stretch] = await view(store);
    expect(history.records.map(({ seq, bundle, data }) => `${seq}${bundle}${data.length}`).join()).toBe(
      '1a1,2a1,3a1,4a1,5a1025,6a1,7a1,8a1024,9b1',
    );
    expect([tail.nextSeq, tail.damaged, stretch.map(({ data }) => [...data])]).toEqual([10, [], [[1], [2], [3]]]);
    await store.query('foldLog', Date.now() - 60_000);
    expect((await rows()).log).toBe(7);
    await fold();
    expect(await rows()).toEqual({ log: 0, journal: 13 });
    expect(await view(storeOn(db))).toEqual([history, tail, stretch]);
  });

  test("another process goes on from a dead one's log, and folds it", async (context) => {
    const { db, worlds, rows } = await played(context);
    const heir = storeOn(db);
    expect((await heir.query('tail', worlds[0])).nextSeq).toBe(5);
    await heir.query('append', [record(worlds[0], 5, 'checkpoint'), record(worlds[0], 6)]);
    expect(await seqsOf(heir, worlds[0])).toEqual([1, 2, 3, 4, 5, 6]);
    await inSteps(heir, 'foldLog', soon());
    await heir.query('append', [record(worlds[0], 7)]);
    expect([await seqsOf(heir, worlds[0]), (await rows()).log]).toEqual([[1, 2, 3, 4, 5, 6, 7], 1]);
  });

  test.for(['logged', 'folded'])(
    'a second record of the same number as a %s one is refused',
    async (state, context) => {
      const { store, worlds, fold } = await played(context);
      if (state === 'folded') await fold();
      await expect(store.query('append', [record(worlds[0], 4, 'snapshot')])).rejects.toThrow('unique');
      await expect(store.query('append', [record(worlds[1], 5), record(worlds[1], 5)])).rejects.toThrow('unique');
      expect(await seqsOf(store, worlds[1])).toEqual([1, 2, 3, 4]);
    },
  );

  test('damage to a logged record is found, before a fold and after it', async (context) => {
    const { db, worlds, fold } = await played(context);
    await sql`update journal_log set data = ${Buffer.of(9, 3)} where id = 2`.execute(db);
    const damaged = () => Promise.all(worlds.map(async (world) => (await storeOn(db).query('tail', world)).damaged));
    expect(await damaged()).toEqual([[3], []]);
    await fold();
    expect(await damaged()).toEqual([[3], []]);
    await sql`update journal set entries = ${Buffer.of(1)} where world_id = ${worlds[1]} and seq = 2`.execute(db);
    expect(await damaged()).toEqual([[3], [2]]);
  });

  test('a damaged entry harms no other world, and its own goes on from the record before', async (context) => {
    const { db, store, worlds, fold } = await played(context);
    const { entries } = await db.selectFrom('journal_log').select('entries').where('id', '=', 3).executeTakeFirst();
    entries[0] = worlds[1];
    await db.updateTable('journal_log').set({ entries }).where('id', '=', 3).execute();
    await fold();
    await store.query('append', [record(worlds[0], 4, 'snapshot')]);
    expect(await store.query('snapshotsOf', worlds[0])).toEqual([1, 4]);
    expect(await store.query('tail', worlds[1])).toMatchObject({ nextSeq: 5, damaged: [] });
  });

  test('what is pruned while it is in the log does not come back', async (context) => {
    const { store, worlds, append, rows, fold } = await played(context);
    for (const [i, kind] of ['checkpoint', 'steps', 'checkpoint'].entries()) await append(5 + i, kind);
    await store.query('endWorld', worlds[1], KILLED);
    await pruneAll(store, soon());
    expect(await seqsOf(store, worlds[0])).toEqual([5, 6, 7]);
    await fold();
    expect([await seqsOf(store, worlds[0]), await rows()]).toEqual([[5, 6, 7], { log: 0, journal: 3 }]);
  });

  test('a reader sees no gap when steps and their checkpoint are committed as it reads', async (context) => {
    const { db, store, worlds } = await played(context);
    await store.query('append', [record(worlds[0], 5), record(worlds[0], 6, 'checkpoint')]);
    let listings = 0;
    const reader = db.withPlugin({
      transformQuery: ({ node }) => node,
      // The first list of the log is from just before that commit.
      transformResult: async ({ result: { rows } }) => ({
        rows: Object.keys(rows[0]).join() === 'id,checksum' && !listings++ ? rows.slice(0, -1) : rows,
      }),
    });
    expect((await recordsFrom(reader, worlds[0], 0)).map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6]);
    expect(listings).toBe(2);
  });

  test('a large log is folded in steps, however young it is', async (context) => {
    const { store, worlds, rows } = await played(context);
    const data = new Uint8Array(MAX_LOGGED_BYTES);
    await store.query(
      'append',
      Array.from({ length: 2500 }, (_, i) => record(worlds[0], 5 + i, 'steps', { data })),
    );
    await inSteps(store, 'foldLog', 0);
    expect(await rows()).toEqual({ log: 2, journal: 5 });
    expect(await seqsOf(store, worlds[0])).toHaveLength(2504);
  });

  test('a journal from before the log is read as it is, and goes on once it is migrated', async (context) => {
    const db = await emptyDatabase(context, kind);
    await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateTo('010-players');
    const store = storeOn(db);
    const world = await addWorld(store);
    for (const { record: each } of [record(world, 1, 'snapshot'), record(world, 2)])
      await db
        .insertInto('journal')
        .values({ world_id: world, ...each, checksum: checksumOf(world, each) })
        .execute();
    expect(await seqsOf(store, world)).toEqual([1, 2]);
    await migrate(db);
    await store.query('append', [record(world, 3), record(world, 4)]);
    expect(await seqsOf(store, world)).toEqual([1, 2, 3, 4]);
  });
});
