import { type Command, InvalidArgumentError } from 'commander';
import { absoluteGames } from '../../server/bundling/find-games.js';
import { printable } from '../../server/log/console-log.js';
import { commaList } from '../../server/settings/define.js';
import { GAMES_HELP } from '../../server/settings/settings.js';
import { DataFolder } from '../../store/data-folder.js';
import { wholeNumber } from '../arguments.js';
import { askServer } from '../running-server.js';
import { storageOf, withStorage } from '../setting-flags.js';

/** Sends a command to the server that has a data folder open, and prints its answer. */
export async function control(data: string, command: string, body: object): Promise<void> {
  const { message } = await askServer<{ message: string }>(new DataFolder(data), command, body);
  console.log(printable(message));
}

/** An empty list, as an unset shell variable gives, would take every game off a running server. */
function someGames(text: string): string[] {
  const games = commaList(text);
  if (games.length) return games;
  throw new InvalidArgumentError('It must name at least one game.');
}

export function addControlCommands(program: Command): void {
  withStorage(program.command('reload'))
    .description("move the running server's worlds to changed game code")
    .option('--games <list>', `serve these from now on: ${GAMES_HELP}`, someGames)
    .action(({ games }: { games?: string[] }, command: Command) =>
      control(storageOf(command).data, 'reload', { games: games && absoluteGames(games) }),
    );
  withStorage(program.command('resume'))
    .description('resume a paused world, or bring back one that a fault has ended')
    .argument('[world]', 'the id of the world. Without it, every paused world', wholeNumber)
    .action((world: number | undefined, _flags: object, command: Command) =>
      control(storageOf(command).data, 'resume', { world }),
    );
  withStorage(program.command('drain'))
    .description("move a node's worlds to the rest of its cluster, and have it take no more")
    .action((_flags: object, command: Command) => control(storageOf(command).data, 'drain', {}));
}
