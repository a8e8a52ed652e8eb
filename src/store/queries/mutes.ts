import type { Database } from '../tables.js';
import { accountReads, type NamedAccount } from './accounts.js';

export const muteReads = {
  mutedBy: (db: Database, account: number): Promise<NamedAccount[]> =>
    db
      .selectFrom('mutes')
      .innerJoin('accounts', 'accounts.id', 'mutes.muted_id')
      .select(['accounts.id', 'accounts.kind', 'accounts.name'])
      .where('mutes.account_id', '=', account)
      .orderBy('accounts.id')
      .execute(),
};

export const muteWrites = {
  async mute(db: Database, account: number, other: number, most: number): Promise<'muted' | 'unknown' | 'too-many'> {
    // The lock keeps another process from adding to the list while it is counted.
    await db.selectFrom('accounts').select('id').where('id', '=', account).forNoKeyUpdate().execute();
    if (!(await accountReads.accountById(db, other))) return 'unknown';
    const muted = await muteReads.mutedBy(db, account);
    if (muted.some(({ id }) => id === other)) return 'muted';
    if (muted.length >= most) return 'too-many';
    await db.insertInto('mutes').values({ account_id: account, muted_id: other }).execute();
    return 'muted';
  },

  async unmute(db: Database, account: number, other: number): Promise<void> {
    await db.deleteFrom('mutes').where('account_id', '=', account).where('muted_id', '=', other).execute();
  },
};
