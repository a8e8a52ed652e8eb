import type { Database, Tables } from '../tables.js';

export type StoredBan = Tables['bans'];

export const banReads = {
  /** Those that are in force, newest first, each with the name of its account if it has one. */
  bans: (db: Database): Promise<(StoredBan & { name: string | null })[]> =>
    db
      .selectFrom('bans')
      .leftJoin('accounts', 'accounts.id', 'bans.account_id')
      .selectAll('bans')
      .select('accounts.name')
      .where((is) => is.or([is('ends_at', 'is', null), is('ends_at', '>', Date.now())]))
      .orderBy('bans.created_at', 'desc')
      .orderBy('bans.target')
      .execute(),
};

export const banWrites = {
  /** Replaces any ban of the same target. Returns false if there are `most` others already. */
  async ban(db: Database, ban: StoredBan, most: number): Promise<boolean> {
    await db.deleteFrom('bans').where('ends_at', '<=', Date.now()).execute();
    const { others } = await db
      .selectFrom('bans')
      .select(({ fn }) => fn.countAll().as('others'))
      .where('target', '<>', ban.target)
      .executeTakeFirstOrThrow();
    if (Number(others) >= most) return false;
    await db
      .insertInto('bans')
      .values(ban)
      .onConflict((conflict) => conflict.column('target').doUpdateSet(ban))
      .execute();
    return true;
  },

  /** Returns whether the ban was in force. */
  async unban(db: Database, target: string): Promise<boolean> {
    const lifted = await db.deleteFrom('bans').where('target', '=', target).returning('ends_at').executeTakeFirst();
    return !!lifted && (lifted.ends_at ?? Infinity) > Date.now();
  },
};
