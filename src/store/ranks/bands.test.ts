import { Migrator, sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { storeOn } from '../../../test/store/store-on.js';
import { addWorld, inSteps, record } from '../../../test/store/writes.js';
import { DATABASES, databasesForFile } from '../../../test/support/services/databases.js';
import { MIGRATIONS, migrate } from '../migrations/migrations.js';
import { MIN_BAND_SIZE } from './bands.js';

const { emptyDatabase } = databasesForFile();
const MEASURES = ['highest', 'lowest', 'total', 'rating'];
const ACCOUNTS = 2400;
const idsFrom = (first: number, count: number) => Array.from({ length: count }, (_, i) => first + i);

/** Compares pages, ranks and totals with those of a plain sort. */
async function expectExact(db) {
  for (const measure of MEASURES) {
    const { rows } = await sql`select account_id as id, ${sql.ref(measure)} as value
      from ${sql.table(measure === 'rating' ? 'ratings' : 'standings')} where game = 'g'`.execute(db);
    rows.sort((a, b) => (measure === 'lowest' ? a.value - b.value : b.value - a.value) || a.id - b.id);
    const ranked = (row) => ({ ...row, rank: 1 + rows.findIndex(({ value }) => value === row.value) });
    for (const offset of [0, 510, 1024, 1700, Math.max(0, rows.length - 2)]) {
      const own = rows[offset + 1];
      expect(await storeOn(db).query('ranks', 'g', measure, { limit: 4, offset }, own?.id)).toMatchObject({
        entries: rows.slice(offset, offset + 4).map(ranked),
        total: rows.length,
        own: own && ranked(own),
      });
    }
  }
}

const sizesOf = async (db, measure: string) =>
  (
    await db.selectFrom('rank_bands').select('size').where('measure', '=', measure).where('game', '=', 'g').execute()
  ).map(({ size }) => size);

describe.for(DATABASES)('on %s', (kind) => {
  async function withAccounts(context) {
    const db = await emptyDatabase(context, kind);
    await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateTo('010-players');
    await sql`with recursive n (id) as (select 1 union all select id + 1 from n where id < ${sql.lit(ACCOUNTS)})
      insert into accounts (kind, role, created_at) select 'guest', 'player', 0 from n`.execute(db);
    return { db, store: storeOn(db) };
  }

  test('ranks stay exact while bands are made, split and joined, with changes counted or not', async (context) => {
    const { db, store } = await withAccounts(context);
    await migrate(db);
    const world = await addWorld(store);
    let seq = 0;
    const play = (accounts: number[], pointsOf: (account: number) => number) => {
      const scores = accounts.map((account) => ({ account, points: pointsOf(account) }));
      const rankings = accounts.flatMap((account, i) => (i % 2 ? [[[account], [accounts[i - 1]]]] : []));
      return store.query('append', [record(world, ++seq, 'snapshot', { scores, rankings })]);
    };
    const check = async () => {
      await expectExact(db);
      await inSteps(store, 'countRanks');
      await expectExact(db);
    };
    // Two in three are tied, and the others lie on both sides of them.
    await play(idsFrom(1, ACCOUNTS), (account) => (account % 3 ? 0 : ((account * 7919) % 1000) / 8 - 60));
    await check();
    for (const measure of MEASURES) expect(await sizesOf(db, measure)).toEqual([512, 512, 512, 864]);

    await play(idsFrom(900, 1000), (account) => [Number.MAX_VALUE, -Number.MAX_VALUE, account][account % 3]);
    await store.query('countRanks');
    await check();
    await store.query('append', [record(world, ++seq, 'snapshot', { rewoundTo: 1 })]);
    await store.query('deleteAccounts', idsFrom(200, 1400));
    await check();
    for (const measure of MEASURES)
      expect((await sizesOf(db, measure)).filter((size) => size < MIN_BAND_SIZE).length).toBeLessThanOrEqual(1);
  });

  test('the boards of older data are cut into bands, and follow changes made by hand', async (context) => {
    const { db, store } = await withAccounts(context);
    for (const game of ['g', 'other']) {
      await sql`insert into standings select ${game}, id, id % 7, -(id % 900), id, 1 from accounts`.execute(db);
      await sql`insert into ratings select ${game}, id, 1000, 1 from accounts`.execute(db);
    }
    await migrate(db);
    expect((await sizesOf(db, 'highest')).sort()).toEqual([352, 512, 512, 512, 512]);
    await expectExact(db);
    await sql`delete from standings where highest = 6`.execute(db);
    await sql`update ratings set rating = 2000 where account_id > 1200`.execute(db);
    await inSteps(store, 'countRanks');
    await expectExact(db);
  });
});
