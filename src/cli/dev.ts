import type { Command } from 'commander';
import type { Server } from '../server/control.js';
import type { Settings } from '../server/settings.js';
import { systemClock } from '../wire/clock.js';
import type { Log } from '../wire/log.js';
import { runServer, withServerFlags } from './serve.js';

async function start(settings: Settings, log: Log): Promise<Server> {
  return (await import('../dev/dev-server.js')).buildDevServer(settings, systemClock, log);
}

export function addDevCommand(program: Command): void {
  withServerFlags(program.command('dev'), 'the game in this folder')
    .description('run the server, and follow each change to the rules and the page')
    .argument('[games...]', 'more of what --games takes')
    .action((named: string[], flags: { games?: string[] }) => {
      const games = [...named, ...(flags.games ?? [])];
      return runServer({ ...flags, games: games.length ? games : ['.'] }, start, 'stop');
    });
}
