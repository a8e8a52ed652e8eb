import { sql } from 'kysely';
import { addLetters } from '../mail/letters.js';
import { newsOf } from '../news.js';
import type { Database } from '../tables.js';
import { inChunks, ROWS_AT_ONCE } from './bulk.js';
import { IS_ALIVE } from './is-alive.js';

export interface KeptSeat {
  readonly world: number;
  readonly game: string;
  readonly key: string | null;
  readonly invite: string;
  readonly note: string;
  readonly note_data: string | null;
  readonly changed_at: number;
}

/** Gives each account a kept seat with its note or, without one, takes its seat away. With `areAll`, there are no others. */
export async function keepSeats(
  db: Database,
  world: number,
  seats: readonly (readonly [account: number, note: string | undefined, data?: string])[],
  areAll: boolean,
): Promise<void> {
  const stored = await db
    .selectFrom('kept_seats')
    .select(['account_id', 'note', 'note_data'])
    .where('world_id', '=', world)
    .$if(!areAll && seats.length <= ROWS_AT_ONCE, (query) =>
      query.where(
        'account_id',
        'in',
        seats.map(([account]) => account),
      ),
    )
    .execute();
  const before = new Map(stored.map((seat) => [seat.account_id, seat]));
  const gone: typeof seats = areAll ? stored.map(({ account_id }) => [account_id, undefined]) : [];
  const after = new Map([...gone, ...seats].map((seat) => [seat[0], seat]));
  const changes = [...after.values()].filter(([account, note, data]) => {
    const old = before.get(account);
    return old?.note !== note || (old?.note_data ?? undefined) !== data;
  });
  for (const [account] of changes) newsOf(db).seats.add(account);
  await inChunks(changes, async (chunk) => {
    const accounts = chunk.map(([account]) => account);
    await db.deleteFrom('kept_seats').where('world_id', '=', world).where('account_id', 'in', accounts).execute();
    const rows = chunk.flatMap(([account_id, note, note_data = null]) =>
      note === undefined ? [] : { account_id, world_id: world, note, note_data, changed_at: Date.now() },
    );
    if (rows.length) await db.insertInto('kept_seats').values(rows).execute();
  });
}

/** Tells each world in which these accounts keep a seat to free it. */
export async function freeSeatsOf(db: Database, accounts: number[]): Promise<void> {
  const seats = await db.deleteFrom('kept_seats').where('account_id', 'in', accounts).returningAll().execute();
  await addLetters(
    db,
    seats.map(({ account_id, world_id }) => ({
      to_world: world_id,
      kind: 'leave',
      data: Buffer.from(String(account_id)),
    })),
  );
}

export const keptSeatReads = {
  /** The last to change comes first. */
  keptSeats: (db: Database, account: number): Promise<KeptSeat[]> =>
    db
      .selectFrom('kept_seats')
      .innerJoin('worlds', 'worlds.id', 'world_id')
      .select(['world_id as world', 'game', 'key', 'invite', 'note', 'note_data', 'changed_at'])
      .where('account_id', '=', account)
      .where(IS_ALIVE)
      .orderBy('changed_at', 'desc')
      .orderBy('world_id', 'desc')
      .execute(),

  async countKeptSeats(db: Database, account: number): Promise<number> {
    const counted = db.selectFrom('kept_seats').select(sql<number>`count(*)`.as('seats'));
    return (await counted.where('account_id', '=', account).executeTakeFirstOrThrow()).seats;
  },
};
