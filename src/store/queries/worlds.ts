import { sql } from 'kysely';
import { type Fenced, isFromOwner } from '../journal/fencing.js';
import type { Database, WorldKind } from '../tables.js';

export interface WorldRow {
  readonly id: number;
  readonly game: string;
  readonly kind: WorldKind;
  readonly owner_id: number | null;
  readonly invite: string;
  readonly epoch: number;
  readonly fence: number;
  readonly end_cause: string | null;
  readonly end_reason: string | null;
}

export const WORLD_COLUMNS = [
  'id',
  'game',
  'kind',
  'owner_id',
  'invite',
  'epoch',
  'fence',
  'end_cause',
  'end_reason',
] as const;

/** Written out, not bound, so that the index of snapshots is used. */
export const IS_SNAPSHOT = sql<boolean>`kind <> 'steps'`;

export const worldReads = {
  /** The worlds that run, and the ended ones that are still kept. */
  worlds: (db: Database): Promise<WorldRow[]> => db.selectFrom('worlds').select(WORLD_COLUMNS).orderBy('id').execute(),

  world: (db: Database, id: number): Promise<WorldRow | undefined> =>
    db.selectFrom('worlds').select(WORLD_COLUMNS).where('id', '=', id).executeTakeFirst(),

  async condition(db: Database, id: number): Promise<string | undefined> {
    return (
      (await db.selectFrom('worlds').select('condition').where('id', '=', id).executeTakeFirst())?.condition ??
      undefined
    );
  },

  /** A game's saved records, in the order of their accounts, from the one `after` on. */
  savedRecords: (
    db: Database,
    game: string,
    after: number,
    limit: number,
  ): Promise<{ account: number; data: Uint8Array }[]> =>
    db
      .selectFrom('saved')
      .select(['account_id as account', 'data'])
      .where('game', '=', game)
      .where('account_id', '>', after)
      .orderBy('account_id')
      .limit(limit)
      .execute(),

  async bundle(db: Database, hash: string): Promise<string | undefined> {
    return (await db.selectFrom('bundles').select('code').where('hash', '=', hash).executeTakeFirst())?.code;
  },

  async saved(db: Database, game: string, account: number): Promise<Uint8Array | undefined> {
    const query = db.selectFrom('saved').select('data').where('game', '=', game).where('account_id', '=', account);
    return (await query.executeTakeFirst())?.data;
  },
};

export const worldWrites = {
  async addWorld(
    db: Database,
    world: Pick<WorldRow, 'game' | 'kind' | 'owner_id' | 'invite'> & { level: Uint8Array; node_id?: number },
  ): Promise<number> {
    const row = { ...world, epoch: 0, last_snapshot: 0, names_listed: 1, created_at: Date.now() };
    return (await db.insertInto('worlds').values(row).returning('id').executeTakeFirstOrThrow()).id;
  },

  /** Only the first ending of a world counts. */
  async endWorld(db: Database, id: number, ending: { cause: string; reason: string }, fence?: number): Promise<void> {
    if (!(await isFromOwner(db, { world: id, fence }))) throw new Error('another node has the world');
    const { numUpdatedRows } = await db
      .updateTable('worlds')
      .set({ ended_at: Date.now(), end_cause: ending.cause, end_reason: ending.reason, node_id: null })
      .where('id', '=', id)
      .where('ended_at', 'is', null)
      .executeTakeFirst();
    if (!numUpdatedRows) return;
    await db.insertInto('expendable').values({ world_id: id, since: Date.now() }).execute();
    await db.deleteFrom('replaced_saves').where('world_id', '=', id).execute();
  },

  async setCondition(db: Database, world: Fenced, condition: string): Promise<void> {
    if (!(await isFromOwner(db, world))) return;
    await db
      .updateTable('worlds')
      .set({ condition })
      .where('id', '=', world.world)
      .where('ended_at', 'is', null)
      .execute();
  },

  /** Makes a world run again that ended for this cause. It answers with nothing if the world is gone, or runs already. */
  async reviveWorld(db: Database, id: number, cause: string, condition: string): Promise<WorldRow | undefined> {
    // Pruning locks these rows in the same order.
    const ended = db.selectFrom('worlds').select('id').where('id', '=', id).where('end_cause', '=', cause);
    await db.deleteFrom('expendable').where('world_id', 'in', ended).where('before_seq', 'is', null).execute();
    const row = await db
      .updateTable('worlds')
      .set({ ended_at: null, end_cause: null, end_reason: null, condition })
      .where('id', 'in', ended)
      .returning(WORLD_COLUMNS)
      .executeTakeFirst();
    // A world that has just found this one gone, and is about to take an account's saved data, must ask again.
    if (row) await db.updateTable('saved_holders').set({ turn: sql`turn + 1` }).where('world_id', '=', id).execute();
    return row;
  },

  async saveBundle(db: Database, hash: string, code: string): Promise<void> {
    await db
      .insertInto('bundles')
      .values({ hash, code })
      .onConflict((conflict) => conflict.column('hash').doUpdateSet({ code }))
      .execute();
  },

  /** Deletes the bundles that are neither `inUse` nor named by any journal nor served since `before`, and returns those that are left. */
  async dropUnusedBundles(db: Database, inUse: string[], before = Date.now()): Promise<string[]> {
    const named = db.selectFrom('journal').select('bundle').where(IS_SNAPSHOT).distinct();
    const unnamed = db.deleteFrom('bundles').where('hash', 'not in', named).where('served_at', '<', before);
    await (inUse.length ? unnamed.where('hash', 'not in', inUse) : unnamed).execute();
    return (await db.selectFrom('bundles').select('hash').execute()).map(({ hash }) => hash);
  },
};
