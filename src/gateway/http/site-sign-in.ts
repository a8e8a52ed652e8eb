import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import type { Clock } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import { parseOr } from '../../base/zod-errors.js';
import type { Account, Accounts } from '../../lobby/accounts/accounts.js';
import type { SiteUser } from '../../lobby/accounts/site-user.js';
import { LobbyError } from '../../lobby/errors.js';
import type { Origins } from './origins.js';

export const SIGN_IN_WAIT_MS = 10_000;

export type SignIn<User extends SiteUser = SiteUser> = (
  request: IncomingMessage,
) => User | null | undefined | Promise<User | null | undefined>;

/** Finds who the site says that one request comes from. */
export type IdentifyUser = () => Promise<{ account: Account; user: SiteUser } | undefined>;

const userSchema = z.object({
  id: z.union([z.string().min(1).max(1000), z.int()], { error: 'must be some text or a whole number' }),
  name: z.string().nullish(),
  admin: z.boolean().nullish(),
});

/** Signs requests in through the author's `signIn` hook. */
export class SiteSignIn {
  private hasWarned = false;

  constructor(
    private readonly signIn: SignIn,
    private readonly origins: Origins,
    private readonly deps: { readonly accounts: Accounts; readonly clock: Clock; readonly log: Log },
  ) {}

  /** A browser sends the site's cookies with any page's WebSocket, so a foreign page's request proves nothing. */
  identifierFor(request: IncomingMessage): IdentifyUser | undefined {
    if (this.origins.trusts(request)) return () => this.identify(request);
    if (!this.hasWarned)
      this.deps.log.warn(
        `signIn is not asked for pages of ${request.headers.origin?.slice(0, 100)}. If they are yours, add it to origins`,
      );
    this.hasWarned = true;
    return undefined;
  }

  private async identify(request: IncomingMessage): ReturnType<IdentifyUser> {
    const user = await this.ask(request).catch((error) => {
      this.deps.log.error('signIn failed', (error as Error)?.stack ?? String(error));
      throw new LobbyError('unavailable', 'The site could not check who you are');
    });
    return user && { account: await this.deps.accounts.ofSiteUser(user), user };
  }

  private async ask(request: IncomingMessage): Promise<SiteUser | undefined> {
    let cancel = (): void => {};
    const late = new Promise<never>((_, reject) => {
      cancel = this.deps.clock.after(SIGN_IN_WAIT_MS, () => reject(new Error(`No answer in ${SIGN_IN_WAIT_MS} ms`)));
    });
    try {
      const user = (await Promise.race([this.signIn(request), late])) ?? undefined;
      parseOr(
        userSchema.optional(),
        user,
        (where, fault) => new TypeError(`The user${where && `'s ${where}`} ${fault}`),
      );
      return user;
    } finally {
      cancel();
    }
  }
}
