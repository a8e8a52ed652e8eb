import { Migrator, sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { DATABASES, databasesForFile } from '../../../test/support/services/databases.js';
import { MIGRATIONS, migrate } from '../migrations/migrations.js';
import { accountWrites } from '../queries/accounts.js';
import { rankingReads } from '../queries/rankings.js';
import { ratingChanges } from './elo.js';
import { storeResults, undoResults } from './results.js';

const { emptyDatabase } = databasesForFile();

async function stored(context, kind, accounts: number) {
  const db = await emptyDatabase(context, kind);
  await migrate(db);
  for (let i = 0; i < accounts; i++) await accountWrites.addGuest(db);
  const store = (results, seq = 1, game = 'duel') =>
    storeResults(db, [
      { source: { world_id: 1, game, seq }, results: { scores: [], saves: [], rankings: [], ...results } },
    ]);
  return {
    db,
    store,
    score: (pairs, seq?, game?) =>
      store({ scores: pairs.map(([account, points]) => ({ account, points })) }, seq, game),
    async ranks(measure, limit = 10, offset = 0) {
      const { entries } = await rankingReads.ranks(db, 'duel', measure, { limit, offset });
      return entries.map(({ rank, id, value, played }) => `${rank}: ${id} has ${value} of ${played}`);
    },
  };
}

test('Elo moves equals by 16, an upset by more, and a crowd by the mean of its duels', () => {
  const changes = (...players: number[][]) => ratingChanges(players.map(([rating, place]) => ({ rating, place })));
  expect(changes([1000, 0], [1000, 1])).toEqual([16, -16]);
  expect(changes([1000, 0], [1400, 1])[0]).toBeCloseTo((32 * 10) / 11);
  expect(changes([1000, 0], [1400, 0])[0]).toBeCloseTo(32 * (0.5 - 1 / 11));
  expect(changes([1000, 0], [1000, 1], [1000, 2])).toEqual([16, 0, -16]);
});

describe.for(DATABASES)('on %s', (kind) => {
  test('accounts rank by their highest, lowest or total score, in one game', async (context) => {
    const { score, ranks } = await stored(context, kind, 2);
    await score([
      [1, 5],
      [1, 1],
      [2, 4],
    ]);
    await score([[2, 3]]);
    await score([[2, 99]], 1, 'other');
    expect(await ranks('highest')).toEqual(['1: 1 has 5 of 2', '2: 2 has 4 of 2']);
    expect(await ranks('lowest')).toEqual(['1: 1 has 1 of 2', '2: 2 has 3 of 2']);
    expect(await ranks('total')).toEqual(['1: 2 has 7 of 2', '2: 1 has 6 of 2']);
  });

  test('equal values share a rank, on any page and for the asker', async (context) => {
    const { db, score, ranks } = await stored(context, kind, 5);
    await score([
      [1, 9],
      [2, 7],
      [3, 7],
      [4, 7],
      [5, 1],
    ]);
    expect(await ranks('highest', 3, 2)).toEqual(['2: 3 has 7 of 1', '2: 4 has 7 of 1', '5: 5 has 1 of 1']);
    const { own, total } = await rankingReads.ranks(db, 'duel', 'highest', { limit: 1, offset: 0 }, 4);
    expect([own.rank, total]).toEqual([2, 5]);
  });

  test('nothing is kept for a player with no account, and a win over one counts for nothing', async (context) => {
    const { db, store, ranks } = await stored(context, kind, 1);
    await store({
      scores: [{ account: 0, points: 1 }],
      saves: [{ account: 9, data: Buffer.of(1) }],
      rankings: [[[1], [0]]],
    });
    expect([await ranks('highest'), await ranks('rating')]).toEqual([[], []]);
    expect((await sql`select game from scores union all select game from saved`.execute(db)).rows).toEqual([]);
  });

  test('a deleted account counts for its opponent with its last rating, and gets none', async (context) => {
    const { db, store, ranks } = await stored(context, kind, 5);
    await store({ rankings: [[[1], [2]]] });
    await accountWrites.deleteAccounts(db, [1, 4]);
    await store(
      {
        rankings: [
          [[3], [1]],
          [[4], [5]],
        ],
      },
      2,
    );
    expect(await rankingReads.rating(db, 'duel', 3)).toBeCloseTo(1016.736, 3);
    expect((await ranks('rating')).slice(1)).toEqual(['2: 2 has 984 of 1', '2: 5 has 984 of 1']);
    await undoResults(db, 1, 'duel', 1);
    expect(await ranks('rating')).toEqual(['1: 2 has 984 of 1']);
  });

  test('play that is undone takes its scores and ratings with it', async (context) => {
    const { db, store, score, ranks } = await stored(context, kind, 3);
    await score([[1, 2]], 1);
    await store({ rankings: [[[1], [2]]] }, 1);
    await score(
      [
        [1, 8],
        [2, 3],
      ],
      2,
    );
    await store({ rankings: [[[1], [3]]] }, 2);
    await undoResults(db, 1, 'duel', 1);
    expect(await ranks('highest')).toEqual(['1: 1 has 2 of 1']);
    expect(await rankingReads.rating(db, 'duel', 1)).toBeCloseTo(1016, 9);
    expect((await ranks('rating')).slice(1)).toEqual(['2: 2 has 984 of 1']);
  });

  test('a database from before leaderboards gains its standings and invites', async (context) => {
    const db = await emptyDatabase(context, kind);
    await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateTo('002-worlds');
    await sql`insert into accounts (kind, role, created_at) values ('guest', 'player', 0)`.execute(db);
    await sql`insert into scores values ('duel', 1, 4, 1, 1, 0), ('duel', 1, 6, 1, 2, 0)`.execute(db);
    await sql`insert into worlds (game, kind, epoch, last_snapshot, created_at, level) values ('duel', 'run', 0, 0, 0, ${Buffer.of(0)})`.execute(
      db,
    );
    await migrate(db);
    expect((await rankingReads.ranks(db, 'duel', 'total', { limit: 1, offset: 0 })).entries).toMatchObject([
      { value: 10 },
    ]);
    expect((await sql`select invite from worlds`.execute(db)).rows[0].invite).toMatch(/^[0-9a-f]{24}$/);
  });

  test('a total of the largest scores stays finite, through an undo too', async (context) => {
    const { db, score, ranks } = await stored(context, kind, 1);
    for (const seq of [1, 2, 3]) await score([[1, Number.MAX_VALUE]], seq);
    await undoResults(db, 1, 'duel', 2);
    expect(await ranks('highest')).toEqual([`1: 1 has ${Number.MAX_VALUE} of 2`]);
    expect(await ranks('total')).toEqual(['1: 1 has 2e+290 of 2']);
  });

  test('results that are stored together rate as they would one after another', async (context) => {
    const { store, ranks } = await stored(context, kind, 4);
    await store({
      rankings: [
        [[1], [2]],
        [[1], [2]],
      ],
    });
    for (const seq of [2, 3]) await store({ rankings: [[[3], [4]]] }, seq);
    const [first, second] = await ranks('rating');
    expect(first).toMatch(/^1: 1 has 1030\.53\d* of 2$/);
    expect(second).toBe(first.replace('1: 1', '1: 3'));
  });
});
