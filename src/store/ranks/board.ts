import { type RawBuilder, sql } from 'kysely';
import { type Database, isPostgres, type Measure } from '../tables.js';

// A leaderboard is cut into bands of a few hundred accounts, whose sizes are stored. So a rank is a sum of sizes, and a
// count within one band. Triggers note each change of a value in `rank_changes`, which no two commits contend for, and
// `countRanks` later adds those to the sizes. Until then, readers add them.

/** A point in a board's order. `place` is a value, with the sign that makes the best the lowest. */
export interface Key {
  readonly place: number;
  readonly account_id: number;
}

/** Where a board's first band begins. */
export const TOP: Key = { place: -Number.MAX_VALUE, account_id: 0 };

export const KEY = sql`(place, account_id)`;
export const keyOf = ({ place, account_id }: Key): RawBuilder<unknown> =>
  sql`(cast(${place} as double precision), cast(${account_id} as bigint))`;

/**
 * Until the transaction ends, PostgreSQL walks a board's index whatever its statistics say. Where most accounts are
 * tied, it expects a band to have them all, and would rather scan the table.
 */
export async function walkIndexes(db: Database): Promise<void> {
  if (!isPostgres(db)) return;
  await sql`select set_config('enable_sort', 'off', true), set_config('jit', 'off', true),
    set_config('max_parallel_workers_per_gather', '0', true)`.execute(db);
}

/** The parts of statements about one game's accounts, in the order of one measure. */
export class Board {
  readonly table: RawBuilder<unknown>;
  readonly value: RawBuilder<unknown>;
  /** Its rows of `rank_bands` or `rank_changes`. */
  readonly own: RawBuilder<boolean>;
  private readonly sign: number;

  constructor(
    private readonly db: Database,
    readonly game: string,
    measure: Measure,
  ) {
    this.table = sql.table(measure === 'rating' ? 'ratings' : 'standings');
    this.value = sql.ref(measure);
    this.own = sql`game = ${game} and measure = ${measure}`;
    this.sign = measure === 'lowest' ? 1 : -1;
  }

  placeOf(value: number): number {
    return this.sign * value;
  }

  /** The keys of the first `most` accounts from `start` on, in no order. With `end`, only those of a lower place. */
  keysFrom(start: Key, most: number, end?: number): RawBuilder<Key> {
    const { table, value, game, sign } = this;
    const [order, worse, better] = (sign > 0 ? ['asc', '>', '<'] : ['desc', '<', '>']).map((word) => sql.raw(word));
    const first = sign * start.place;
    // Given an equality, PostgreSQL may take the order of accounts from the primary key, and pass over all the others.
    const isTied = isPostgres(this.db) ? sql`${value} between ${first} and ${first}` : sql`${value} = ${first}`;
    const untilEnd = end === undefined ? sql`` : sql`and ${value} ${better} ${sign * end}`;
    const range = (condition: RawBuilder<unknown>): RawBuilder<Key> =>
      sql`select * from (select ${sql.lit(sign)} * ${value} as place, account_id from ${table}
        where game = ${game} and ${condition} order by ${value} ${order}, account_id limit ${most}) as part`;
    // The index has values in one direction and accounts in the other, so this is two of its ranges.
    const rest = range(sql`${value} ${worse} ${first} ${untilEnd}`);
    if (end === start.place) return rest;
    return sql`${range(sql`${isTied} and account_id >= ${start.account_id}`)} union all ${rest}`;
  }

  /** The keys of `limit` accounts in order, after the first `skip` from `start` on. */
  page(start: Key, skip: number, limit: number): RawBuilder<Key> {
    return sql`select * from (${this.keysFrom(start, skip + limit)}) as near
      order by place, account_id limit ${limit} offset ${skip}`;
  }

  /** The sum of the bands' sizes and the uncounted changes, of the keys that meet a condition. */
  count(condition: RawBuilder<unknown> = sql`1 = 1`): RawBuilder<number> {
    return sql`((select coalesce(sum(size), 0) from rank_bands where ${this.own} and ${condition})
      + ${this.uncounted(condition)})`;
  }

  uncounted(condition: RawBuilder<unknown>): RawBuilder<number> {
    return sql`(select coalesce(sum(change), 0) from rank_changes where ${this.own} and ${condition})`;
  }

  /** The last band that begins before `key`. */
  async bandBefore(key: Key): Promise<(Key & { id: number }) | undefined> {
    const { rows } = await sql<Key & { id: number }>`select id, place, account_id from rank_bands
      where ${this.own} and ${KEY} < ${keyOf(key)} order by place desc, account_id desc limit 1`.execute(this.db);
    return rows[0];
  }
}

export async function numberOf(db: Database, expression: RawBuilder<unknown>): Promise<number> {
  return (await sql<{ n: number }>`select ${expression} as n`.execute(db)).rows[0].n;
}
