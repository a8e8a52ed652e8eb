import { type Selectable, sql } from 'kysely';
import { hasMigration } from '../migrations/applied.js';
import type { Database, Tables } from '../tables.js';

/** Past this, a world's failures that were last seen longest ago are forgotten. */
export const MAX_FAILURES_PER_WORLD = 20;

type Failure = Selectable<Tables['failures']>;
export type NewFailure = Omit<Failure, 'id' | 'world_id' | 'first_at' | 'last_at'>;
export type FailurePlace = Pick<Failure, 'world_id' | 'seq' | 'steps'>;

export interface FailureRow extends Omit<Failure, 'key' | 'seq' | 'steps'> {
  readonly game: string;
  readonly condition: string | null;
  readonly end_cause: string | null;
}

const SHOWN = ['world_id', 'rule', 'outcome', 'message', 'stack', 'count', 'first_at', 'last_at'] as const;
const TEXT = sql`lower(game || ' world #' || world_id || ' ' || rule || ' ' || outcome || ' ' || message || ' ' || stack)`;

/** PostgreSQL's text cannot hold a NUL, and a message may quote a player. */
const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');

export const failureReads = {
  /** Newest first: those that have each of the words. A number, with or without `#`, names a world. */
  async failures(
    db: Database,
    { words, offset, limit }: { words: string[]; offset: number; limit: number },
  ): Promise<{ total: number; items: FailureRow[] }> {
    let found = db.selectFrom('failures').innerJoin('worlds', 'worlds.id', 'failures.world_id');
    for (const word of words) {
      const pattern = `%${storable(word).replace(/[!%_]/g, '!$&')}%`;
      found = /^#?\d{1,9}$/.test(word)
        ? found.where('world_id', '=', Number(word.replace('#', '')))
        : found.where(sql<boolean>`${TEXT} like lower(${pattern}) escape '!'`);
    }
    const { total } = await found.select(sql<number>`count(*)`.as('total')).executeTakeFirstOrThrow();
    const shown = found.select(['failures.id', ...SHOWN, 'game', 'condition', 'end_cause']);
    return { total, items: await shown.orderBy('failures.id', 'desc').offset(offset).limit(limit).execute() };
  },

  failure: (db: Database, id: number): Promise<FailurePlace | undefined> =>
    db.selectFrom('failures').select(['world_id', 'seq', 'steps']).where('id', '=', id).executeTakeFirst(),

  /** The failure that a world is paused for, or was when it ended. */
  async pausingFailure(db: Database, world: number): Promise<FailurePlace | undefined> {
    if (!(await hasMigration(db, '008-failures'))) return undefined;
    const row = await db
      .selectFrom('failures')
      .innerJoin('worlds', 'worlds.id', 'failures.world_id')
      .select(['world_id', 'seq', 'steps', 'condition'])
      .where('world_id', '=', world)
      .where('outcome', '=', 'paused')
      .orderBy('last_at', 'desc')
      .executeTakeFirst();
    return JSON.parse(row?.condition ?? '{}').pause && row;
  },
};

export const failureWrites = {
  /** A failure that the world has had before is counted, and keeps its newest message and steps. */
  async addFailures(db: Database, world_id: number, failures: readonly NewFailure[]): Promise<void> {
    const now = Date.now();
    const times = { world_id, first_at: now, last_at: now };
    await db
      .insertInto('failures')
      .values(
        failures.map((each) => ({ ...each, ...times, message: storable(each.message), stack: storable(each.stack) })),
      )
      .onConflict((conflict) =>
        conflict.columns(['world_id', 'key']).doUpdateSet({
          count: sql`failures.count + excluded.count`,
          last_at: now,
          message: sql`excluded.message`,
          stack: sql`excluded.stack`,
          seq: sql`excluded.seq`,
          steps: sql`excluded.steps`,
        }),
      )
      .execute();
    const own = db.selectFrom('failures').select('id').where('world_id', '=', world_id);
    const newest = own.orderBy('last_at', 'desc').orderBy('id', 'desc').limit(MAX_FAILURES_PER_WORLD);
    await db.deleteFrom('failures').where('world_id', '=', world_id).where('id', 'not in', newest).execute();
  },
};
