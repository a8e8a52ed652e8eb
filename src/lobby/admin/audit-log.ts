import type { Log } from '../../base/log.js';
import { accountOf, type Caller } from '../accounts/caller.js';
import { denied } from '../errors.js';

/** Who gives an order: an admin, or an operator who has neither account nor address. */
export interface Actor {
  readonly name: string;
  readonly account?: number;
  readonly address?: string;
}

export const accountText = ({ id, name }: { id: number; name: string }): string => `${name} (account ${id})`;

/** Throws unless the caller is an admin. */
export function adminOf(caller: Caller): Actor {
  const account = accountOf(caller);
  if (!account.admin) throw denied();
  return { name: accountText(account), account: account.id, address: caller.from?.ip };
}

export function audit(log: Log, { name, address }: Actor, action: string): void {
  log.info(`[Admin] ${name}${address ? ` at ${address}` : ''} ${action}`);
}
