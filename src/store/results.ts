import { type RawBuilder, sql } from 'kysely';
import { FIRST_RATING, ratingChanges } from './elo.js';
import { type Save, type Source, storeSaves, undoSaves } from './saves.js';
import type { Database } from './tables.js';

/** What a world's rules have asked to be kept for accounts. */
export interface Results {
  readonly scores: readonly { account: number; points: number }[];
  readonly saves: readonly Save[];
  /** For each rated result, the accounts in each place, best first. */
  readonly rankings: readonly (readonly (readonly number[])[])[];
}

/** Well below the number of values that a statement may bind. */
const ROWS_PER_STATEMENT = 500;

export async function inChunks<Row>(rows: Row[], run: (chunk: Row[]) => Promise<unknown>): Promise<void> {
  for (let i = 0; i < rows.length; i += ROWS_PER_STATEMENT) await run(rows.slice(i, i + ROWS_PER_STATEMENT));
}

async function existing(db: Database, accounts: number[]): Promise<Set<number>> {
  const found = new Set<number>();
  await inChunks([...new Set(accounts)], async (chunk) => {
    for (const { id } of await db.selectFrom('accounts').select('id').where('id', 'in', chunk).execute()) found.add(id);
  });
  return found;
}

/** SQLite and PostgreSQL have different names for the larger of two values. */
function extreme(column: 'highest' | 'lowest', beats: '>' | '<'): RawBuilder<number> {
  const [given, kept] = [sql.ref(`excluded.${column}`), sql.ref(`standings.${column}`)];
  return sql`case when ${given} ${sql.raw(beats)} ${kept} then ${given} else ${kept} end`;
}

async function addScores(db: Database, source: Source, scores: Results['scores']): Promise<void> {
  const rows = scores.map(({ account, points }) => ({
    ...source,
    account_id: account,
    points,
    created_at: Date.now(),
  }));
  await inChunks(rows, (chunk) => db.insertInto('scores').values(chunk).execute());
  const sums = new Map<number, { highest: number; lowest: number; total: number; played: number }>();
  for (const { account, points } of scores) {
    const { highest = points, lowest = points, total = 0, played = 0 } = sums.get(account) ?? {};
    sums.set(account, {
      highest: Math.max(highest, points),
      lowest: Math.min(lowest, points),
      total: total + points,
      played: played + 1,
    });
  }
  const standings = Array.from(sums, ([account_id, sum]) => ({ game: source.game, account_id, ...sum }));
  await inChunks(standings, (chunk) =>
    db
      .insertInto('standings')
      .values(chunk)
      .onConflict((conflict) =>
        conflict.columns(['account_id', 'game']).doUpdateSet({
          highest: extreme('highest', '>'),
          lowest: extreme('lowest', '<'),
          total: sql`standings.total + excluded.total`,
          played: sql`standings.played + excluded.played`,
        }),
      )
      .execute(),
  );
}

/** Adds rather than sets, so that two worlds which rate one account at once both count. */
async function moveRating(db: Database, game: string, account: number, change: number, played: 1 | -1): Promise<void> {
  await db
    .insertInto('ratings')
    .values({ game, account_id: account, rating: FIRST_RATING + change, played })
    .onConflict((conflict) =>
      conflict
        .columns(['account_id', 'game'])
        .doUpdateSet({ rating: sql`ratings.rating + ${change}`, played: sql`ratings.played + ${played}` }),
    )
    .execute();
}

async function addRanking(db: Database, source: Source, placed: { account: number; place: number }[]): Promise<void> {
  if (placed.length < 2) return;
  const accounts = placed.map(({ account }) => account);
  const rows = await db
    .selectFrom('ratings')
    .select(['account_id', 'rating'])
    .where('game', '=', source.game)
    .where('account_id', 'in', accounts)
    .execute();
  const ratings = new Map(rows.map(({ account_id, rating }) => [account_id, rating]));
  const changes = ratingChanges(
    placed.map(({ account, place }) => ({ place, rating: ratings.get(account) ?? FIRST_RATING })),
  );
  for (const [i, account] of accounts.entries()) await moveRating(db, source.game, account, changes[i], 1);
  await db
    .insertInto('rating_changes')
    .values(accounts.map((account_id, i) => ({ ...source, account_id, change: changes[i] })))
    .execute();
}

export const hasResults = ({ scores, saves, rankings }: Results): boolean =>
  scores.length > 0 || saves.length > 0 || rankings.length > 0;

/** Nothing is kept for a player who has no account, or whose account was deleted while they played. */
export async function storeResults(
  db: Database,
  { world, game, scores, saves, rankings }: Results & { world: number; game: string },
  seq: number,
): Promise<void> {
  if (!scores.length && !saves.length && !rankings.length) return;
  const source = { game, world_id: world, seq };
  const accounts = await existing(db, [...[...scores, ...saves].map(({ account }) => account), ...rankings.flat(2)]);
  const isKept = ({ account }: { account: number }): boolean => accounts.has(account);
  await addScores(db, source, scores.filter(isKept));
  for (const places of rankings) {
    const placed = places.flatMap((tied, place) => tied.map((account) => ({ account, place })));
    await addRanking(db, source, placed.filter(isKept));
  }
  await storeSaves(db, source, saves.filter(isKept));
}

/** Takes back the scores, ratings and saves that came with a world's records after `seq`. */
export async function undoResults(db: Database, world: number, game: string, seq: number): Promise<void> {
  await undoSaves(db, { game, world_id: world, seq });
  const undone = sql<boolean>`world_id = ${world} and seq > ${seq}`;
  const scores = await db.deleteFrom('scores').where(undone).returning('account_id').execute();
  for (const account of new Set(scores.map(({ account_id }) => account_id))) {
    const theirs = sql<boolean>`account_id = ${account} and game = ${game}`;
    await db.deleteFrom('standings').where(theirs).execute();
    await sql`insert into standings (game, account_id, highest, lowest, total, played)
      select game, account_id, max(points), min(points), sum(points), count(*) from scores
      where ${theirs} group by game, account_id`.execute(db);
  }
  const changes = await db.deleteFrom('rating_changes').where(undone).returning(['account_id', 'change']).execute();
  for (const { account_id, change } of changes) {
    await moveRating(db, game, account_id, -change, -1);
    await db.deleteFrom('ratings').where('account_id', '=', account_id).where('played', '=', 0).execute();
  }
}
