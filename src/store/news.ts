import type { Database } from './tables.js';

/** What a commit has changed that the server must act on, whichever process asked for it. */
export interface News {
  /** The worlds that have new mail. */
  readonly mail: Set<number>;
  /** The accounts whose kept seats have changed. */
  readonly seats: Set<number>;
}

const byTransaction = new WeakMap<Database, News>();

/** Where a write notes its news. They are told once its transaction has committed. */
export function newsOf(transaction: Database): News {
  const news = byTransaction.get(transaction) ?? { mail: new Set(), seats: new Set() };
  byTransaction.set(transaction, news);
  return news;
}

export const newsIn = (transaction: Database): News | undefined => byTransaction.get(transaction);
