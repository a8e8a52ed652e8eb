import { sql } from 'kysely';
import { holdSaved } from '../journal/saves.js';
import type { Database } from '../tables.js';
import { IS_AWAKE, RUNNABLE_COLUMNS, type RunnableRow } from './worlds.js';

// These run on PostgreSQL alone. Its clock is the only one that leases go by.

const NOW = sql<number>`(extract(epoch from clock_timestamp()) * 1000)::bigint`;
/** A world with no snapshot yet is being started, unless it is older than this. */
const START_MS = 60_000;

const among = (ids: readonly number[]) => sql<boolean>`id = any(${ids}::bigint[])`;

export interface Renewal {
  readonly nodes: { id: number; status: string }[];
  /** The running worlds that name this node, and those that name none. */
  readonly own: number[];
  readonly ownerless: { id: number; game: string }[];
}

export const leaseWrites = {
  async addNode(db: Database, status: string, leaseMs: number): Promise<number> {
    const row = { status, expires_at: sql<number>`${NOW} + ${leaseMs}` };
    return (await db.insertInto('nodes').values(row).returning('id').executeTakeFirstOrThrow()).id;
  },

  /**
   * A node's worlds are free only once its row is deleted, and a deleted row cannot be renewed: so the database
   * decides which of the two came first. With `evict`, this deletes the rows whose leases have run out.
   */
  async renewNode(
    db: Database,
    id: number,
    status: string,
    leaseMs: number,
    evict: boolean,
  ): Promise<Renewal | undefined> {
    const renewing = db.updateTable('nodes').set({ status, expires_at: sql`${NOW} + ${leaseMs}` });
    if (!(await renewing.where('id', '=', id).executeTakeFirst()).numUpdatedRows) return undefined;
    const expired = db.selectFrom('nodes').select('id').where('expires_at', '<', NOW).forUpdate().skipLocked();
    if (evict) await db.deleteFrom('nodes').where('id', 'in', expired).execute();
    const running = db.selectFrom('worlds').where(IS_AWAKE);
    const own = running
      .select(sql<number[]>`coalesce(json_agg(id), '[]')`.as('ids'))
      .where('node_id', '=', id)
      .where(sql<boolean>`(last_snapshot > 0 or options is not null or created_at < ${NOW} - ${START_MS})`);
    return {
      nodes: await db.selectFrom('nodes').select(['id', 'status']).execute(),
      own: (await own.executeTakeFirstOrThrow()).ids,
      ownerless: await running.select(['id', 'game']).where('node_id', 'is', null).orderBy('id').execute(),
    };
  },

  async removeNode(db: Database, id: number): Promise<void> {
    await db.deleteFrom('nodes').where('id', '=', id).execute();
  },
};

export const ownershipWrites = {
  /** Names a node for those of the worlds that have none. It must still take each. */
  async offerWorlds(db: Database, ids: number[], node: number): Promise<void> {
    const free = db.selectFrom('worlds').select('id').where(among(ids)).where('node_id', 'is', null);
    await db
      .updateTable('worlds')
      .set({ node_id: node })
      .where('id', 'in', free.where(IS_AWAKE).forNoKeyUpdate().skipLocked())
      .execute();
  },

  /**
   * Raises the fencing number of a world that names this node or, with `fence`, that still has that number. From the
   * commit on, no earlier owner can write. The epoch rises too, in case that owner began one and stored nothing.
   */
  takeWorld(db: Database, id: number, node: number, fence?: number): Promise<RunnableRow | undefined> {
    return db
      .updateTable('worlds')
      .set({ node_id: node, fence: sql`fence + 1`, epoch: sql`epoch + 1` })
      .where('id', '=', id)
      .where(IS_AWAKE)
      .where(fence === undefined ? 'node_id' : 'fence', '=', fence ?? node)
      .returning(RUNNABLE_COLUMNS)
      .executeTakeFirst();
  },

  async disownWorld(db: Database, id: number, node: number): Promise<void> {
    await db.updateTable('worlds').set({ node_id: null }).where('id', '=', id).where('node_id', '=', node).execute();
  },
};

export const clusterWrites = {
  holdSaved,

  /** Names the world for those of these accounts that have no holder, as none has on a server that stands alone. */
  async claimSaved(db: Database, game: string, accounts: number[], world: number): Promise<void> {
    const holder = [sql`${game}::text`.as('game'), sql`${world}::bigint`.as('world_id'), sql`1`.as('turn')];
    await db
      .insertInto('saved_holders')
      .columns(['account_id', 'game', 'world_id', 'turn'])
      .expression(db.selectFrom('accounts').select('id').select(holder).where(among(accounts)))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  },

  /** Stores a bundle as the newest code that any node has loaded. */
  async serveBundle(db: Database, hash: string, code: string): Promise<void> {
    await db
      .insertInto('bundles')
      .values({ hash, code, served_at: NOW })
      .onConflict((conflict) => conflict.column('hash').doUpdateSet({ code, served_at: NOW }))
      .execute();
  },
};

export const clusterReads = {
  holderOfSaved: (db: Database, game: string, account: number): Promise<{ world: number; turn: number } | undefined> =>
    db
      .selectFrom('saved_holders')
      .select(['world_id as world', 'turn'])
      .where('account_id', '=', account)
      .where('game', '=', game)
      .executeTakeFirst(),

  /** By its id or its invite code. */
  async isRunning(db: Database, world: number | string): Promise<boolean> {
    const running = db.selectFrom('worlds').select('id').where(IS_AWAKE);
    return !!(await running.where(typeof world === 'string' ? 'invite' : 'id', '=', world).executeTakeFirst());
  },

  /** One whose row is gone has ended too. One that sleeps has `asleep` for its cause. */
  async endedAmong(db: Database, ids: number[]): Promise<{ id: number; cause: string; reason: string }[]> {
    const rows = await db
      .selectFrom('worlds')
      .select(['id', 'end_cause', 'end_reason', 'asleep'])
      .where(among(ids))
      .execute();
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ids.flatMap((id) => {
      const { end_cause, end_reason, asleep } = byId.get(id) ?? { end_cause: 'killed', end_reason: null };
      const cause = asleep ? 'asleep' : end_cause;
      return cause === null ? [] : [{ id, cause, reason: end_reason ?? 'The world has ended' }];
    });
  },

  /** Of these bundles, the one that a node has loaded last. */
  async newestBundle(db: Database, hashes: string[]): Promise<string | undefined> {
    const found = db.selectFrom('bundles').select('hash').where('hash', 'in', hashes);
    return (await found.orderBy('served_at', 'desc').executeTakeFirst())?.hash;
  },
};
