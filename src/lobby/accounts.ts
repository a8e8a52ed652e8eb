import { createHash, randomBytes } from 'node:crypto';
import { hash, verify } from '@node-rs/argon2';
import type { StoredAccount } from '../store/account-queries.js';
import type { Store } from '../store/store.js';
import type { AccountInfo } from '../wire/lobby-messages.js';
import { checkCredentials, guestName, nameKey, plainName, plainPassword } from './credentials.js';
import { LobbyError } from './errors.js';
import { Turns } from './turns.js';

export interface Account extends AccountInfo {
  readonly admin: boolean;
}

const DEMO_PASSWORDS = { mario: 'Its-aMe', luigi: 'OkeyDokey', michelangelo: 'cowabunga' };
const MAX_WAITING_HASHES = 512;

function accountOf({ id, name, kind, role }: StoredAccount): Account {
  return { id, name: name ?? guestName(id), guest: kind === 'guest', admin: role === 'admin' };
}

const hashToken = (token: string): string => createHash('sha256').update(token).digest('hex');

/** Accounts, guests, and the tokens that bring either back. Passwords are kept as argon2id hashes. */
export class Accounts {
  /** One hash at a time, so that sign-ins never take more than one core from the games. */
  private readonly hashing = new Turns(MAX_WAITING_HASHES);

  constructor(
    private readonly store: Store,
    private readonly demo: boolean,
  ) {}

  /** Adds the demo accounts that are missing, and returns the names that a real account has taken. */
  async addDemoAccounts(): Promise<string[]> {
    const taken: string[] = [];
    for (const [name, password] of Object.entries(DEMO_PASSWORDS)) {
      const stored = await this.store.query('accountByName', name);
      if (!stored)
        await this.store.query('register', { kind: 'demo', name, name_key: name, password_hash: await hash(password) });
      else if (stored.kind !== 'demo') taken.push(name);
    }
    return taken;
  }

  private usable(stored: StoredAccount | undefined): StoredAccount | undefined {
    return stored?.kind === 'demo' && !this.demo ? undefined : stored;
  }

  async signIn(givenName: string, password: string): Promise<Account> {
    const name = plainName(givenName);
    const stored = this.usable(await this.store.query('accountByName', nameKey(name)));
    const secret = stored?.name === name && stored.password_hash;
    if (secret && (await this.hashing.take(() => verify(secret, plainPassword(password))))) return accountOf(stored);
    throw new LobbyError('authentication-failed', 'Authentication failed');
  }

  /** A `guest` who registers keeps their id, and with it their scores and saved data. */
  async register(givenName: string, givenPassword: string, guest?: Account): Promise<Account> {
    const name = plainName(givenName);
    const password = plainPassword(givenPassword);
    checkCredentials(name, password);
    const password_hash = await this.hashing.take(() => hash(password));
    const stored = await this.store.query(
      'register',
      { kind: 'member', name, name_key: nameKey(name), password_hash },
      guest?.id,
    );
    if (stored) return accountOf(stored);
    throw new LobbyError('name-taken', 'Name is taken');
  }

  async addGuest(): Promise<Account> {
    return accountOf(await this.store.query('addGuest'));
  }

  async issueToken(account: Account): Promise<string> {
    const token = randomBytes(32).toString('base64url');
    await this.store.query('addToken', account.id, hashToken(token));
    return token;
  }

  async byToken(token: string): Promise<Account | undefined> {
    const stored = this.usable(await this.store.query('accountByToken', hashToken(token)));
    return stored && accountOf(stored);
  }
}
