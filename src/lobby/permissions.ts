import type { AccountInfo } from '../wire/messages/lobby.js';
import type { SiteUser } from './accounts/site-user.js';
import { denied, LobbyError } from './errors.js';

interface Action {
  readonly action: 'guest' | 'register' | 'play' | 'spectate' | 'run' | 'kill' | 'chat' | 'replay';
  /** Absent for `guest` and `register`, and for `chat` in a party. */
  readonly game?: string;
}

/** What someone is about to do, and who they are. */
export interface Attempt<User extends SiteUser = SiteUser> extends Action {
  readonly account: AccountInfo | undefined;
  /** What `signIn` returned for them. */
  readonly user: User | undefined;
}

/** It is synchronous, so that nothing can change between the check and the action. */
export type Permit<User extends SiteUser = SiteUser> = (
  attempt: Attempt<User>,
) => boolean | { readonly reject: string };

/** Throws unless the author's `permit` lets the caller do this. */
export type RequirePermit = (caller: { account: AccountInfo | undefined; user?: SiteUser }, wanted: Action) => void;

export function permitCheck(permit: Permit = () => true): RequirePermit {
  return ({ account, user }, wanted) => {
    const answer = permit({ ...wanted, account, user });
    if (answer === true) return;
    if (answer === false) throw denied();
    if (typeof answer?.reject === 'string') throw new LobbyError('permission-denied', answer.reject);
    if (answer instanceof Promise) answer.catch(() => {});
    throw new TypeError(`For "${wanted.action}", permit must return true, false or { reject }. It cannot be async`);
  };
}
