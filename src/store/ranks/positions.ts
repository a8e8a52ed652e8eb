import { sql } from 'kysely';
import type { Database } from '../tables.js';
import { MIN_BAND_SIZE } from './bands.js';
import { type Board, KEY, type Key, keyOf, numberOf, TOP } from './board.js';

// Each of these takes several statements, which must see the same commit.

/** One more than the number of accounts with a better value. */
export async function rankOf(db: Database, board: Board, value: number): Promise<number> {
  const place = board.placeOf(value);
  const start = (await board.bandBefore({ place, account_id: 0 })) ?? TOP;
  const within = sql`select count(*) from (${board.keysFrom(start, Number.MAX_SAFE_INTEGER, place)}) as better`;
  return 1 + (await numberOf(db, sql`${board.count(sql`${KEY} < ${keyOf(start)}`)} + (${within})`));
}

/** A key not far ahead of the account at `offset`, and how many accounts lie between them. */
export async function startFor(db: Database, board: Board, offset: number): Promise<{ start: Key; skip: number }> {
  if (offset < MIN_BAND_SIZE) return { start: TOP, skip: offset };
  const bands = await db
    .selectFrom('rank_bands')
    .select(['place', 'account_id', 'size'])
    .where(board.own)
    .orderBy('place')
    .orderBy('account_id')
    .limit(Math.ceil(offset / MIN_BAND_SIZE) + 1)
    .execute();
  let counted = bands.reduce((sum, { size }) => sum + size, 0);
  let uncounted = 0;
  for (const start of bands.reverse()) {
    counted -= start.size;
    // The changes ahead of the band that was last tried are a guess at those ahead of this one.
    if (counted + uncounted > offset) continue;
    uncounted = await numberOf(db, board.uncounted(sql`${KEY} < ${keyOf(start)}`));
    if (counted + uncounted <= offset) return { start, skip: offset - counted - uncounted };
  }
  return { start: TOP, skip: offset };
}
