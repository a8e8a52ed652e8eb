import { sql } from 'kysely';
import { FIRST_RATING } from '../journal/elo.js';
import { Board, numberOf, walkIndexes } from '../ranks/board.js';
import { rankOf, startFor } from '../ranks/positions.js';
import type { AccountKind, Database, Measure } from '../tables.js';

export interface RankedAccount {
  readonly rank: number;
  readonly id: number;
  readonly kind: AccountKind;
  readonly name: string | null;
  readonly value: number;
  readonly played: number;
}

export interface Ranks {
  readonly entries: RankedAccount[];
  readonly total: number;
  readonly own: RankedAccount | undefined;
}

type Unranked = Omit<RankedAccount, 'rank'>;

export interface Page {
  readonly limit: number;
  readonly offset: number;
}

async function ranksOn(db: Database, board: Board, { limit, offset }: Page, account?: number): Promise<Ranks> {
  const { table, value, game } = board;
  const columns = sql`id, kind, name, ${value} as value, played`;
  const { start, skip } = await startFor(db, board, offset);
  // A cross join keeps SQLite from beginning with the whole board.
  const { rows } = await sql<Unranked>`select ${columns}
    from (${board.page(start, skip, limit)}) as page cross join ${table} cross join accounts
    where ${table}.account_id = page.account_id and game = ${game} and id = page.account_id
    order by place, page.account_id`.execute(db);
  const entries: RankedAccount[] = [];
  for (const [i, row] of rows.entries()) {
    const above = entries[i - 1];
    if (above) entries.push({ ...row, rank: above.value === row.value ? above.rank : offset + i + 1 });
    else entries.push({ ...row, rank: offset ? await rankOf(db, board, row.value) : 1 });
  }
  const finding = sql<Unranked>`select ${columns} from ${table} join accounts on id = account_id
    where game = ${game} and account_id = ${account}`;
  const own = account ? (await finding.execute(db)).rows[0] : undefined;
  return {
    entries,
    total: await numberOf(db, board.count()),
    own: own && { ...own, rank: await rankOf(db, board, own.value) },
  };
}

export const rankingReads = {
  ranks: (db: Database, game: string, measure: Measure, page: Page, account?: number): Promise<Ranks> =>
    db
      .transaction()
      .setIsolationLevel('repeatable read')
      .execute(async (moment) => {
        await walkIndexes(moment);
        return ranksOn(moment, new Board(moment, game, measure), page, account);
      }),

  async rating(db: Database, game: string, account: number): Promise<number> {
    const query = db.selectFrom('ratings').select('rating').where('game', '=', game).where('account_id', '=', account);
    return (await query.executeTakeFirst())?.rating ?? FIRST_RATING;
  },
};
