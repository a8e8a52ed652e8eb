import type { Account } from '../accounts/accounts.js';
import { weaknessOf } from '../accounts/weak-password.js';

/** Whose password an account signs in with. One of the author's own sign-in service has none. */
export type PasswordKind = 'own' | 'demo' | 'none';

const ADVICE = 'Set a strong one with tickwell users password';

/** For an admin who was just given a weak password. */
export function newPasswordWarning({ admin, name }: Account, password: string): string | undefined {
  const weakness = admin && weaknessOf(password, name);
  return weakness ? `${name} is an admin, and the password is weak: ${weakness}. ${ADVICE}` : undefined;
}

/** For an account that became an admin with the password that it had. Only its hash is stored, so it cannot be judged. */
export function promotionWarning({ admin, name }: Account, password: PasswordKind): string | undefined {
  if (!admin || password === 'none') return undefined;
  return password === 'demo'
    ? `${name} is a demo account, whose password is public unless you have changed it. ${ADVICE}`
    : `${name} keeps a password that may be weak, and cannot be checked. ${ADVICE}`;
}
