import { sql } from 'kysely';
import { type Fenced, isFromOwner } from '../journal/fencing.js';
import { holdSaved, overwriteSaved } from '../journal/saves.js';
import { IS_SNAPSHOT } from '../journal/stored-size.js';
import { madeBy } from '../mail/addresses.js';
import type { Database, WorldKind } from '../tables.js';
import { IS_ALIVE } from './is-alive.js';
import { keepSeats } from './kept-seats.js';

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

/** What a server needs of a world to run it. */
export interface RunnableRow extends WorldRow {
  readonly key: string | null;
  readonly options: Uint8Array | null;
  readonly lasting: number;
  readonly last_snapshot: number;
}

const WORLD_COLUMNS = [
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

export const RUNNABLE_COLUMNS = [...WORLD_COLUMNS, 'key', 'options', 'lasting', 'last_snapshot'] as const;

/** Written out, not bound, so that the index of these worlds is used. */
export const IS_AWAKE = sql<boolean>`ended_at is null and asleep = 0`;
/** The causes of an end that someone has decided on. Any other is a fault. */
const DECISIONS = ['finished', 'killed', 'empty'];
/** The columns of a world that does not sleep. */
export const AWAKE = { asleep: 0, wake_at: null, summary: null, vacant: 0 };

export const worldReads = {
  /** The worlds that run, and the ended ones that are still kept. */
  worlds: (db: Database): Promise<WorldRow[]> => db.selectFrom('worlds').select(WORLD_COLUMNS).orderBy('id').execute(),

  async awakeWorlds(db: Database): Promise<RunnableRow[]> {
    // Sorting in the query would have it read every world, and not the index.
    return (await db.selectFrom('worlds').select(RUNNABLE_COLUMNS).where(IS_AWAKE).execute()).sort(
      (a, b) => a.id - b.id,
    );
  },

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
    {
      maker,
      ...world
    }: Pick<WorldRow, 'game' | 'kind' | 'owner_id' | 'invite'> & {
      level: Uint8Array;
      node_id?: number;
      maker?: number;
    },
  ): Promise<number> {
    const row = { ...world, ...madeBy(maker), epoch: 0, last_snapshot: 0, names_listed: 1, created_at: Date.now() };
    return (await db.insertInto('worlds').values(row).returning('id').executeTakeFirstOrThrow()).id;
  },

  /** Only the first ending of a world counts. A fault only sets a lasting world aside, until it is revived or killed. */
  async endWorld(db: Database, id: number, ending: { cause: string; reason: string }, fence?: number): Promise<void> {
    if (!(await isFromOwner(db, { world: id, fence }))) throw new Error('another node has the world');
    const isDecided = DECISIONS.includes(ending.cause);
    const ended = await db
      .updateTable('worlds')
      .set({ ended_at: Date.now(), end_cause: ending.cause, end_reason: ending.reason, node_id: null, ...AWAKE })
      .$if(isDecided, (query) => query.set({ lasting: 0 }))
      .where('id', '=', id)
      .where(isDecided ? IS_ALIVE : sql<boolean>`ended_at is null`)
      .returning('lasting')
      .executeTakeFirst();
    if (!ended) return;
    if (!ended.lasting) {
      await db.insertInto('expendable').values({ world_id: id, since: Date.now() }).execute();
      await keepSeats(db, id, [], true);
    }
    await db.deleteFrom('replaced_saves').where('world_id', '=', id).execute();
  },

  async setLasting(db: Database, world: Fenced, lasting: boolean): Promise<void> {
    if (!(await isFromOwner(db, world))) return;
    await db
      .updateTable('worlds')
      .set({ lasting: Number(lasting) })
      .where('id', '=', world.world)
      .where('ended_at', 'is', null)
      .execute();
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
  async reviveWorld(db: Database, id: number, cause: string, condition: string): Promise<RunnableRow | undefined> {
    // Pruning locks these rows in the same order.
    const ended = db.selectFrom('worlds').select('id').where('id', '=', id).where('end_cause', '=', cause);
    await db.deleteFrom('expendable').where('world_id', 'in', ended).where('before_seq', 'is', null).execute();
    // Unless it is lasting, it has let its key go, and another world may have that now.
    const isTaken = sql<boolean>`exists (select 1 from worlds as other where other.game = worlds.game and other.key = worlds.key
      and other.id <> worlds.id and other.key is not null and (other.ended_at is null or other.lasting = 1))`;
    await db.updateTable('worlds').set({ key: null }).where('id', 'in', ended).where(isTaken).execute();
    const row = await db
      .updateTable('worlds')
      .set({ ended_at: null, end_cause: null, end_reason: null, condition })
      .where('id', 'in', ended)
      .returning(RUNNABLE_COLUMNS)
      .executeTakeFirst();
    // A world that has just found this one gone, and is about to take an account's saved data, must ask again.
    if (row) await db.updateTable('saved_holders').set({ turn: sql`turn + 1` }).where('world_id', '=', id).execute();
    return row;
  },

  /** In a cluster, it fails to if the holder of the data has changed since it had this `turn`. */
  async setSaved(db: Database, game: string, account: number, data: Uint8Array, turn?: number): Promise<boolean> {
    if (turn !== undefined && !(await holdSaved(db, game, account, 0, turn))) return false;
    await overwriteSaved(db, game, account, data);
    return true;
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
