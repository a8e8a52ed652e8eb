import { sql } from 'kysely';
import { type Fenced, isFromOwner } from '../journal/fencing.js';
import { addresseeOrNew, findAddressees, type Making, type WorldAddress } from '../mail/addresses.js';
import { returnMail } from '../mail/letters.js';
import type { Database, WorldKind } from '../tables.js';
import { IS_ALIVE } from './is-alive.js';
import { AWAKE, RUNNABLE_COLUMNS, type RunnableRow, worldWrites } from './worlds.js';

// The worlds that are rows alone: those that sleep, those that have yet to start, and lasting ones that are set aside.

/** A world that has not ended for good, whether or not it is awake. */
export interface DormantRow {
  readonly id: number;
  readonly game: string;
  readonly key: string | null;
  readonly kind: WorldKind;
  readonly owner_id: number | null;
  readonly maker_id: number | null;
  readonly invite: string;
  readonly lasting: number;
  readonly asleep: number;
  readonly wake_at: number | null;
  readonly summary: string | null;
  /** Set if a fault has set it aside. */
  readonly end_reason: string | null;
}

/** What is stored of a world as it goes to sleep. */
export interface Bedtime {
  readonly wakeAt: number | undefined;
  readonly summary: string;
  readonly isVacant: boolean;
}

export interface WorldSearch {
  readonly game?: string;
  readonly key?: string;
  /** Only worlds with a higher id. */
  readonly after?: number;
  readonly limit: number;
}

const COLUMNS = [
  'id',
  'game',
  'key',
  'kind',
  'owner_id',
  'maker_id',
  'invite',
  'lasting',
  'asleep',
  'wake_at',
  'summary',
  'end_reason',
] as const;
const CAN_RUN = sql<boolean>`ended_at is null and (last_snapshot > 0 or options is not null)`;
/** Guests come and go, and leave worlds behind. If those counted for ever, no later guest could make one. */
const GUEST_WORLDS_MS = 30 * 86_400_000;
const COUNT = sql<number>`count(*)`.as('worlds');

const alive = (db: Database) => db.selectFrom('worlds').select(COLUMNS).where(IS_ALIVE);

export const sleeperReads = {
  /** By its id, its invite, or its game and key. `isSeated` says whether the account keeps a seat in it. */
  async dormantWorld(
    db: Database,
    world: number | string | WorldAddress,
    account = 0,
  ): Promise<(DormantRow & { isSeated: boolean }) | undefined> {
    const address =
      typeof world === 'object' ? world : { game: '', [typeof world === 'string' ? 'invite' : 'id']: world };
    const [found] = await findAddressees(db, [address]);
    const row = found && (await alive(db).where('id', '=', found.id).executeTakeFirst());
    if (!row) return undefined;
    const seat = db
      .selectFrom('kept_seats')
      .select('note')
      .where('account_id', '=', account)
      .where('world_id', '=', row.id);
    return { ...row, isSeated: account > 0 && !!(await seat.executeTakeFirst()) };
  },

  /** Awake or not, in the order of their ids. */
  livingWorlds(db: Database, { game, key, after = 0, limit }: WorldSearch): Promise<DormantRow[]> {
    let query = alive(db).where('id', '>', after);
    if (game !== undefined) query = query.where('game', '=', game);
    if (key !== undefined) query = query.where('key', '=', key);
    return query.orderBy('id').limit(limit).execute();
  },

  /** One page of those that sleep or are set aside. Each word is an id, a game or a part of a key. */
  async dormantWorlds(
    db: Database,
    { words, offset, limit }: { words: string[]; offset: number; limit: number },
  ): Promise<{ total: number; items: DormantRow[] }> {
    let found = db.selectFrom('worlds').where(sql<boolean>`(asleep = 1 or (ended_at is not null and lasting = 1))`);
    for (const word of words) {
      const id = /^#?\d{1,10}$/.test(word) ? Number(word.replace('#', '')) : 0;
      // SQLite knows the case of ASCII letters alone.
      const cases = [word, word.toLowerCase(), word.toUpperCase(), word[0].toUpperCase() + word.slice(1).toLowerCase()];
      const isInKey = cases.map(
        (each) => sql`lower(key) like lower(${`%${each.replace(/[%_!]/g, '!$&')}%`}) escape '!'`,
      );
      found = found.where(sql<boolean>`(id = ${id} or game = lower(${word}) or ${sql.join(isInKey, sql` or `)})`);
    }
    const { worlds: total } = await found.select(COUNT).executeTakeFirstOrThrow();
    return {
      total,
      items: await found.select(COLUMNS).orderBy('asleep').orderBy('id').offset(offset).limit(limit).execute(),
    };
  },

  /** How many of a game's worlds sleep with state that some code has made. */
  async sleeperCount(db: Database, game: string): Promise<number> {
    const sleepers = db
      .selectFrom('worlds')
      .where(sql<boolean>`asleep = 1 and last_snapshot > 0`)
      .where('game', '=', game);
    return (await sleepers.select(COUNT).executeTakeFirstOrThrow()).worlds;
  },

  /** The sleeping worlds that lists show. */
  listedSleepers: (db: Database, limit: number): Promise<DormantRow[]> =>
    db
      .selectFrom('worlds')
      .select(COLUMNS)
      .where(sql<boolean>`asleep = 1 and kind = 'run'`)
      .orderBy('id')
      .limit(limit)
      .execute(),

  /** A game's sleeping public worlds that quick play may choose: those in which the account keeps a seat, and then the oldest with a free one. */
  async vacantSleepers(
    db: Database,
    game: string,
    account: number,
    limit: number,
  ): Promise<Record<'own' | 'vacant', DormantRow[]>> {
    const worlds = db.selectFrom('worlds').select(COLUMNS).where('game', '=', game).orderBy('id').limit(limit);
    const kept = db.selectFrom('kept_seats').select('world_id').where('account_id', '=', account);
    const own = await worlds.where('id', 'in', kept).where('asleep', '=', 1).where('kind', '<>', 'private').execute();
    return { own, vacant: await worlds.where(sql<boolean>`vacant = 1`).execute() };
  },

  /** The sleeping worlds whose calendars are due by `until`, soonest first. */
  alarms: (db: Database, until: number, limit: number): Promise<{ id: number; wake_at: number | null }[]> =>
    db
      .selectFrom('worlds')
      .select(['id', 'wake_at'])
      .where('wake_at', 'is not', null)
      .where('wake_at', '<=', until)
      .orderBy('wake_at')
      .limit(limit)
      .execute(),

  /** How many worlds an account has made and, if it is a guest, all guests lately have. With `before`, only those with a lower id. */
  async madeWorlds(
    db: Database,
    account: number,
    before = Number.MAX_SAFE_INTEGER,
  ): Promise<{ own: number; byGuests?: number }> {
    const earlier = db.selectFrom('worlds').select(COUNT).where('ended_at', 'is', null).where('id', '<', before);
    const own = await earlier
      .where('maker_id', 'is not', null)
      .where('maker_id', '=', account)
      .executeTakeFirstOrThrow();
    const maker = await db.selectFrom('accounts').select('kind').where('id', '=', account).executeTakeFirst();
    if (maker?.kind !== 'guest') return { own: own.worlds };
    return {
      own: own.worlds,
      byGuests: (
        await earlier
          .where(sql<boolean>`by_guest = 1`)
          .where('created_at', '>', Date.now() - GUEST_WORLDS_MS)
          .executeTakeFirstOrThrow()
      ).worlds,
    };
  },
};

export const sleeperWrites = {
  /** The id of the world that has this key, which is made if there is none. */
  async makeWorld(db: Database, to: WorldAddress, making: Making): Promise<number> {
    return ((await addresseeOrNew(db, to, making)) as { id: number }).id;
  },

  /** One that `isListed` is among its game's `worlds`, whoever happened to make it. */
  async setFirstLevel(db: Database, world: Fenced, level: Uint8Array, isListed: boolean): Promise<void> {
    const listed = isListed && { kind: 'run' as const, maker_id: null, by_guest: 0 };
    if (await isFromOwner(db, world))
      await db
        .updateTable('worlds')
        .set({ level, ...listed })
        .where('id', '=', world.world)
        .execute();
  },

  /** For a world that has stopped with all of it stored. Its fence rises, so that asking again changes nothing. */
  async sleepWorld(db: Database, world: Fenced, { wakeAt, summary, isVacant }: Bedtime): Promise<void> {
    if (!(await isFromOwner(db, world))) return;
    await db
      .updateTable('worlds')
      .set({
        asleep: 1,
        wake_at: wakeAt ?? null,
        summary,
        vacant: Number(isVacant),
        node_id: null,
        fence: sql`fence + 1`,
      })
      .where('id', '=', world.world)
      .where('ended_at', 'is', null)
      .execute();
  },

  /**
   * In a cluster, the world is then this `node`'s, and nothing is answered unless it was asleep. A server that stands alone
   * knows what it runs, and may ask again for a world that it failed to bring back.
   */
  wakeWorld: (db: Database, id: number, node?: number): Promise<RunnableRow | undefined> =>
    db
      .updateTable('worlds')
      .set({ ...AWAKE, node_id: node ?? null, fence: sql`fence + 1` })
      .where('id', '=', id)
      .where(node === undefined ? CAN_RUN : sql<boolean>`asleep = 1`)
      .returning(RUNNABLE_COLUMNS)
      .executeTakeFirst(),

  /** Ends a world that runs nowhere: one that has yet to start, or one that is set aside. Answers whether it was such a one. */
  async endDormant(db: Database, id: number, reason: string): Promise<boolean> {
    const isDormant = sql<boolean>`((asleep = 1 and last_snapshot = 0) or (ended_at is not null and lasting = 1))`;
    if (
      !(await db.selectFrom('worlds').select('id').where('id', '=', id).where(isDormant).forUpdate().executeTakeFirst())
    )
      return false;
    await worldWrites.endWorld(db, id, { cause: 'killed', reason });
    await returnMail(db, id);
    return true;
  },
};
