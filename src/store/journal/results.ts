import { type RawBuilder, sql } from 'kysely';
import { inChunks } from '../queries/bulk.js';
import type { Database, Tables } from '../tables.js';
import type { WorldChanges } from './changes.js';
import { FIRST_RATING, ratingChanges } from './elo.js';
import { type Save, type Source, storeSaves, undoSaves } from './saves.js';

/** What a world's rules have asked to be kept for accounts. */
export interface Results {
  readonly scores: readonly { account: number; points: number }[];
  readonly saves: readonly Save[];
  /** The name of the saved data, if it is not the game's. */
  readonly savedAs?: string;
  readonly changes?: WorldChanges;
  /** For each rated result, the accounts in each place, best first. */
  readonly rankings: readonly (readonly (readonly number[])[])[];
  /**
   * Set if some were sent before, with the records from this one on, and the store answered that it had failed. It may
   * have lost only the answer to its commit, so whatever came with those records is taken back first.
   */
  readonly resentFrom?: number;
}

export interface SourcedResults {
  readonly source: Source;
  readonly results: Results;
}

/** The most that one score adds to a total, since PostgreSQL fails a sum that overflows. */
const MOST_ADDED = 1e290;

/**
 * Locks those of the accounts that exist, and returns them. Other processes then leave their results alone until the
 * commit. All lock in the order of ids, so that they do not deadlock.
 */
async function lockAccounts(db: Database, accounts: number[]): Promise<Set<number>> {
  const found = new Set<number>();
  const ordered = [...new Set(accounts)].sort((a, b) => a - b);
  await inChunks(ordered, async (chunk) => {
    const query = db.selectFrom('accounts').select('id').where('id', 'in', chunk).orderBy('id').forNoKeyUpdate();
    for (const { id } of await query.execute()) found.add(id);
  });
  return found;
}

/** SQLite and PostgreSQL have different names for the larger of two values. */
function extreme(column: 'highest' | 'lowest', beats: '>' | '<'): RawBuilder<number> {
  const [given, kept] = [sql.ref(`excluded.${column}`), sql.ref(`standings.${column}`)];
  return sql`case when ${given} ${sql.raw(beats)} ${kept} then ${given} else ${kept} end`;
}

async function addScores(db: Database, rows: Tables['scores'][]): Promise<void> {
  await inChunks(rows, (chunk) => db.insertInto('scores').values(chunk).execute());
  const sums = new Map<string, Tables['standings']>();
  for (const { game, account_id, points } of rows) {
    const key = `${account_id} ${game}`;
    const { highest = points, lowest = points, total = 0, played = 0 } = sums.get(key) ?? {};
    sums.set(key, {
      game,
      account_id,
      highest: Math.max(highest, points),
      lowest: Math.min(lowest, points),
      total: total + Math.max(-MOST_ADDED, Math.min(MOST_ADDED, points)),
      played: played + 1,
    });
  }
  await inChunks([...sums.values()], (chunk) =>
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

interface Ranking {
  readonly source: Source;
  readonly placed: { account: number; place: number }[];
}

/** An account that no longer is among the `existing` counts for the others, with the last rating that it had. */
async function addRankings(db: Database, rankings: Ranking[], existing: Set<number>): Promise<void> {
  const stored = new Map<string, Tables['ratings']>();
  const accounts = [...new Set(rankings.flatMap(({ placed }) => placed.map(({ account }) => account)))];
  const isKept = ({ account_id }: { account_id: number }): boolean => existing.has(account_id);
  await inChunks(accounts, async (chunk) => {
    for (const row of await db.selectFrom('ratings').selectAll().where('account_id', 'in', chunk).execute())
      stored.set(`${row.account_id} ${row.game}`, row);
  });
  await inChunks(
    accounts.filter((account) => !existing.has(account)),
    async (chunk) => {
      for (const row of await db.selectFrom('last_ratings').selectAll().where('account_id', 'in', chunk).execute())
        stored.set(`${row.account_id} ${row.game}`, { ...row, played: 0 });
    },
  );
  const moved = new Map<string, Tables['ratings']>();
  const ratingOf = (game: string, account_id: number): Tables['ratings'] => {
    const key = `${account_id} ${game}`;
    const row = moved.get(key) ?? stored.get(key) ?? { game, account_id, rating: FIRST_RATING, played: 0 };
    moved.set(key, row);
    return row;
  };
  const changes = rankings.flatMap(({ source, placed }) => {
    const rows = placed.map(({ account }) => ratingOf(source.game, account));
    return ratingChanges(placed.map(({ place }, i) => ({ place, rating: rows[i].rating }))).map((change, i) => {
      rows[i].rating += change;
      rows[i].played++;
      return { ...source, account_id: rows[i].account_id, change };
    });
  });
  await inChunks([...moved.values()].filter(isKept), (chunk) =>
    db
      .insertInto('ratings')
      .values(chunk)
      .onConflict((conflict) =>
        conflict
          .columns(['account_id', 'game'])
          .doUpdateSet({ rating: sql`excluded.rating`, played: sql`excluded.played` }),
      )
      .execute(),
  );
  await inChunks(changes.filter(isKept), (chunk) => db.insertInto('rating_changes').values(chunk).execute());
}

export const hasResults = ({ scores, saves, rankings }: Results): boolean =>
  scores.length > 0 || saves.length > 0 || rankings.length > 0;

/** Nothing is kept for a player who has no account, or whose account was deleted while they played. */
export async function storeResults(db: Database, all: readonly SourcedResults[]): Promise<void> {
  if (!all.length) return;
  const created_at = Date.now();
  const scores = all.flatMap(({ source, results }) =>
    results.scores.map(({ account, points }) => ({ ...source, account_id: account, points, created_at })),
  );
  const saves = all.flatMap(({ source, results }) =>
    results.saves.map((save) => ({ ...source, game: results.savedAs ?? source.game, ...save })),
  );
  const accounts = await lockAccounts(db, [
    ...scores.map(({ account_id }) => account_id),
    ...saves.map(({ account }) => account),
    ...all.flatMap(({ results }) => results.rankings.flat(2)),
  ]);
  for (const { source, results } of all)
    if (results.resentFrom !== undefined) await undoResults(db, source.world_id, source.game, results.resentFrom - 1);

  const isKept = ({ account }: { account: number }): boolean => accounts.has(account);
  const hadAccount = ({ account }: { account: number }): boolean => account > 0;
  const rankings = all.flatMap(({ source, results }) =>
    results.rankings.map((places) => ({
      source,
      placed: places.flatMap((tied, place) => tied.map((account) => ({ account, place }))).filter(hadAccount),
    })),
  );
  await addScores(
    db,
    scores.filter(({ account_id }) => accounts.has(account_id)),
  );
  await addRankings(
    db,
    rankings.filter(({ placed }) => placed.length > 1),
    accounts,
  );
  await storeSaves(db, saves.filter(isKept));
}

async function recountStandings(db: Database, game: string, accounts: number[]): Promise<void> {
  const theirs = sql<boolean>`account_id in (${sql.join(accounts)}) and game = ${game}`;
  const added = sql`case when points > ${MOST_ADDED} then ${MOST_ADDED}
    when points < ${-MOST_ADDED} then ${-MOST_ADDED} else points end`;
  await db.deleteFrom('standings').where(theirs).execute();
  await sql`insert into standings (game, account_id, highest, lowest, total, played)
    select game, account_id, max(points), min(points), sum(${added}), count(*) from scores
    where ${theirs} group by game, account_id`.execute(db);
}

/** Takes back the scores, ratings and saves that came with a world's records after `seq`. */
export async function undoResults(db: Database, world: number, game: string, seq: number): Promise<void> {
  const undone = sql<boolean>`world_id = ${world} and seq > ${seq}`;
  const { rows } = await sql<{ account_id: number }>`select account_id from scores where ${undone}
    union select account_id from rating_changes where ${undone}
    union select account_id from replaced_saves where ${undone}`.execute(db);
  if (!rows.length) return;
  await lockAccounts(
    db,
    rows.map(({ account_id }) => account_id),
  );
  await undoSaves(db, world, seq);
  const scores = await db.deleteFrom('scores').where(undone).returning('account_id').execute();
  await inChunks([...new Set(scores.map(({ account_id }) => account_id))], (chunk) =>
    recountStandings(db, game, chunk),
  );
  const changes = await db.deleteFrom('rating_changes').where(undone).returning(['account_id', 'change']).execute();
  for (const { account_id, change } of changes) {
    const theirs = sql<boolean>`account_id = ${account_id} and game = ${game}`;
    await sql`update ratings set rating = rating - ${change}, played = played - 1 where ${theirs}`.execute(db);
    await db.deleteFrom('ratings').where(theirs).where('played', '=', 0).execute();
  }
}
