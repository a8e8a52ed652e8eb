import type { AccountKind, Database, Role } from './tables.js';

export interface StoredAccount {
  readonly id: number;
  readonly kind: AccountKind;
  readonly role: Role;
  readonly name: string | null;
  readonly password_hash: string | null;
}

export interface Credentials {
  readonly kind: 'member' | 'demo';
  readonly name: string;
  readonly name_key: string;
  readonly password_hash: string;
}

const COLUMNS = ['accounts.id', 'accounts.kind', 'accounts.role', 'accounts.name', 'accounts.password_hash'] as const;
const RETURNED = ['id', 'kind', 'role', 'name', 'password_hash'] as const;

export const accountReads = {
  accountByName: (db: Database, nameKey: string): Promise<StoredAccount | undefined> =>
    db.selectFrom('accounts').select(COLUMNS).where('name_key', '=', nameKey).executeTakeFirst(),

  accountByToken: (db: Database, hash: string): Promise<StoredAccount | undefined> =>
    db
      .selectFrom('tokens')
      .innerJoin('accounts', 'accounts.id', 'tokens.account_id')
      .select(COLUMNS)
      .where('tokens.hash', '=', hash)
      .executeTakeFirst(),
};

export const accountWrites = {
  addGuest: (db: Database): Promise<StoredAccount> =>
    db
      .insertInto('accounts')
      .values({ kind: 'guest', role: 'player', created_at: Date.now() })
      .returning(RETURNED)
      .executeTakeFirstOrThrow(),

  /** Makes an account, or turns a guest into one. Returns nothing if the name is taken. */
  async register(db: Database, credentials: Credentials, guest?: number): Promise<StoredAccount | undefined> {
    if (await accountReads.accountByName(db, credentials.name_key)) return undefined;
    const promoted =
      guest &&
      (await db
        .updateTable('accounts')
        .set(credentials)
        .where('id', '=', guest)
        .where('kind', '=', 'guest')
        .returning(RETURNED)
        .executeTakeFirst());
    if (promoted) return promoted;
    const account = { ...credentials, role: 'player', created_at: Date.now() } as const;
    return db.insertInto('accounts').values(account).returning(RETURNED).executeTakeFirstOrThrow();
  },

  async addToken(db: Database, account: number, hash: string): Promise<void> {
    await db.insertInto('tokens').values({ hash, account_id: account, created_at: Date.now() }).execute();
  },
};
