import type { SiteUser } from '../lobby/permit.js';
import { systemClock } from '../wire/clock.js';
import type { Server } from './control.js';
import { checkOptions, type ServerOptions } from './embedding.js';
import { buildServer } from './server.js';
import { serverLog } from './server-log.js';

export type { Attempt, SiteUser } from '../lobby/permit.js';
export type { Server } from './control.js';
export type { ServerOptions } from './embedding.js';

/** Starts a server, as `tickwell serve` does or, with `http`, within a server of your own. */
export async function startServer<User extends SiteUser = SiteUser>(
  options: ServerOptions<User> = {},
): Promise<Server> {
  const { settings, embedding, log = serverLog(settings) } = checkOptions(options);
  return buildServer(settings, systemClock, log, { ...embedding, nameOf: (key) => key });
}
