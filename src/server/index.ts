import { systemClock } from '../base/clock.js';
import type { SiteUser } from '../lobby/accounts/site-user.js';
import type { Server } from './control/commands.js';
import { checkOptions, type ServerOptions } from './embedding/options.js';
import { serverLog } from './log/server-log.js';
import { buildServer } from './server.js';

export type { SiteUser } from '../lobby/accounts/site-user.js';
export type { ServerWorld } from '../lobby/admin/world-commands.js';
export type { Attempt } from '../lobby/permissions.js';
export type { Server } from './control/commands.js';
export type { ServerOptions } from './embedding/options.js';

/** Starts a server, as `tickwell serve` does or, with `http`, within a server of your own. */
export async function startServer<User extends SiteUser = SiteUser>(
  options: ServerOptions<User> = {},
): Promise<Server> {
  const { settings, embedding, log = await serverLog(settings) } = checkOptions(options);
  return buildServer(settings, systemClock, log, { ...embedding, nameOf: (key) => key });
}
