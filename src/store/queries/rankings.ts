import { sql } from 'kysely';
import { FIRST_RATING } from '../journal/elo.js';
import type { AccountKind, Database } from '../tables.js';

export type Measure = 'highest' | 'lowest' | 'total' | 'rating';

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

export const rankingReads = {
  async ranks(
    db: Database,
    game: string,
    measure: Measure,
    page: { limit: number; offset: number },
    account?: number,
  ): Promise<Ranks> {
    const table = sql.table(measure === 'rating' ? 'ratings' : 'standings');
    const value = sql.ref(measure);
    const [order, beats] = (measure === 'lowest' ? ['asc', '<'] : ['desc', '>']).map((word) => sql.raw(word));
    const listing = sql`select id, kind, name, ${value} as value, played
      from ${table} join accounts on id = account_id where game = ${game}`;
    const count = async (condition = sql``): Promise<number> => {
      const counting = sql<{ n: number }>`select count(*) as n from ${table} where game = ${game} ${condition}`;
      return Number((await counting.execute(db)).rows[0].n);
    };
    const ranked = async (row: Unranked): Promise<RankedAccount> => ({
      ...row,
      rank: 1 + (await count(sql`and ${value} ${beats} ${row.value}`)),
    });

    const { rows } = await sql<Unranked>`${listing}
      order by ${value} ${order}, account_id limit ${page.limit} offset ${page.offset}`.execute(db);
    const entries: RankedAccount[] = [];
    for (const [i, row] of rows.entries()) {
      const above = entries[i - 1];
      if (above) entries.push({ ...row, rank: above.value === row.value ? above.rank : page.offset + i + 1 });
      else entries.push(await ranked(row));
    }
    const own = account ? (await sql<Unranked>`${listing} and account_id = ${account}`.execute(db)).rows[0] : undefined;
    return { entries, total: await count(), own: own && (await ranked(own)) };
  },

  async rating(db: Database, game: string, account: number): Promise<number> {
    const query = db.selectFrom('ratings').select('rating').where('game', '=', game).where('account_id', '=', account);
    return (await query.executeTakeFirst())?.rating ?? FIRST_RATING;
  },
};
