import { systemClock } from '../wire/clock.js';
import { consoleLog } from './console-log.js';
import type { Server } from './control.js';
import { buildServer } from './server.js';
import { checkSettings, type Settings } from './settings.js';

export type { Server } from './control.js';

/** Starts a server, as `tickwell serve` does. The settings are its flags, in camel case. */
export async function startServer(settings: Partial<Settings> = {}): Promise<Server> {
  return buildServer(checkSettings(settings), systemClock, consoleLog);
}
