import { randomUUID } from 'node:crypto';
import { parse } from 'hono/utils/cookie';
import type { ServerOptions } from 'tickwell/server';

interface Member {
  readonly id: string;
  readonly name: string;
  readonly mayHost: boolean;
}

/** Stands for the sessions that your site has already. This one asks for no password. */
const sessions = new Map<string, Member>();

/** Returns the cookie to set. */
export function logIn(name: string): string {
  const session = randomUUID();
  sessions.set(session, { id: name, name, mayHost: name === 'Ada' });
  return `session=${session}; Path=/; HttpOnly; SameSite=Lax`;
}

export const memberOf = (cookies = ''): Member | undefined => sessions.get(parse(cookies).session);

export const hooks: Pick<ServerOptions<Member>, 'signIn' | 'permit'> = {
  signIn: (request) => memberOf(request.headers.cookie),
  permit({ action, user }) {
    if (!user) return { reject: 'Log in first, at /login?name=Ada' };
    return action !== 'run' || user.mayHost;
  },
};
