import { notAuthenticated } from '../errors.js';
import type { ClientAddress } from '../limits/limits.js';
import type { Account } from './accounts.js';
import type { SiteUser } from './site-user.js';

/** Who gives a command: a session, or a request over HTTP. */
export interface Caller {
  readonly account: Account | undefined;
  /** The token that they came by, if any. */
  readonly token: string | undefined;
  /** Who they are on the author's site, if that signed them in. */
  readonly user?: SiteUser;
  /** Absent for the server's own commands. */
  readonly from?: ClientAddress;
}

export function accountOf({ account }: Caller): Account {
  if (account) return account;
  throw notAuthenticated();
}
