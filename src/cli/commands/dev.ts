import type { Command } from 'commander';
import { systemClock } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import type { Server } from '../../server/control/commands.js';
import type { NameOf } from '../../server/settings/define.js';
import { SETTINGS, type Settings } from '../../server/settings/settings.js';
import { gatherFor } from '../setting-flags.js';
import { runServer, withServerFlags } from './serve.js';

const DEV_DEFAULTS = {
  /** An author reads this log, also where an editor or a task runner pipes it. */
  logFormat: 'text',
  /** An author may leave a mistake until the morning. */
  pauseSeconds: 86_400,
} as const;

async function start(settings: Settings, log: Log, nameOf: NameOf): Promise<Server> {
  return (await import('../../dev/dev-server.js')).buildDevServer(settings, systemClock, log, nameOf);
}

export function addDevCommand(program: Command): void {
  const { logFormat, pauseSeconds } = SETTINGS;
  withServerFlags(program.command('dev'), 'the game in this folder', {
    ...SETTINGS,
    logFormat: { ...logFormat, schema: logFormat.schema.unwrap().default(DEV_DEFAULTS.logFormat) },
    pauseSeconds: { ...pauseSeconds, schema: pauseSeconds.schema.unwrap().default(DEV_DEFAULTS.pauseSeconds) },
  })
    .description('run the server, and reload the rules and the page at each save')
    .argument('[games...]', 'games to serve, in addition to any in --games')
    .action((named: string[], _flags: object, command: Command) => {
      const { values, ...rest } = gatherFor(command, SETTINGS);
      const games = [named, values.games ?? []].flat();
      const forDev = { ...DEV_DEFAULTS, ...values, games: games.length ? games : ['.'] };
      return runServer({ ...rest, values: forDev }, start, 'stop');
    });
}
