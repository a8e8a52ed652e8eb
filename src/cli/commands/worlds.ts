import { type Command, InvalidArgumentError } from 'commander';
import type { ServerWorld } from '../../server/index.js';
import { printable } from '../../server/log/console-log.js';
import { DataFolder } from '../../store/data-folder.js';
import { timeText } from '../../wire/messages/admin-tables.js';
import { askServer } from '../running-server.js';
import { storageOf, withStorage } from '../setting-flags.js';
import { control } from './control.js';

const PAGE = 1000;
const WORLD_HELP = 'the id of the world, or its game and key, as in bank/guild-7';
const ACCOUNT_HELP = 'the name of a registered account, or # and the id of any, as in "#17"';

function jsonObject(text: string): object {
  try {
    const value = JSON.parse(text);
    if (value?.constructor === Object) return value;
  } catch {}
  throw new InvalidArgumentError(`It must be a JSON object, such as '{"amount": 5}'.`);
}

function worldName(text: string): number | { game: string; key: string } {
  const [, game, key] = /^\s*([^/]+?)\s*\/(.*)$/s.exec(text) ?? [];
  if (game) return { game, key };
  if (/^\s*\d+\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number, or a game and a key, as in bank/guild-7.');
}

const accountName = (text: string): number | string =>
  /^\s*#\d+\s*$/.test(text) ? Number(text.trim().slice(1)) : text;

function stateOf({ asleep, paused, wakeAt }: ServerWorld): string {
  if (paused) return 'paused';
  return asleep ? `asleep${wakeAt === undefined ? '' : ` until ${timeText(wakeAt)}`}` : 'awake';
}

/** The key comes last, since it may hold spaces and wide characters. */
const row = (id: unknown, game: string, players: unknown, maker: unknown, state: string, key: string): string =>
  [
    String(id).padStart(6),
    game.padEnd(16),
    String(players).padStart(7),
    String(maker).padStart(6),
    state.padEnd(33),
    key,
  ]
    .join('  ')
    .trimEnd();

async function list(data: string, game: string | undefined): Promise<void> {
  for (let after = 0; ; ) {
    const { worlds } = await askServer<{ worlds: ServerWorld[] }>(new DataFolder(data), 'worlds', {
      game,
      after,
      limit: PAGE,
    });
    if (!after)
      console.log(worlds.length ? row('ID', 'GAME', 'PLAYERS', 'MAKER', 'STATE', 'KEY') : 'There is no world');
    for (const world of worlds)
      console.log(
        printable(
          row(
            world.id,
            world.game,
            world.players,
            world.maker ? `#${world.maker}` : '',
            stateOf(world),
            world.key ?? '',
          ),
        ),
      );
    if (worlds.length < PAGE) return;
    after = worlds[PAGE - 1].id;
  }
}

export function addWorldCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    withStorage(program.command(name)).description(description);
  const dataOf = (name: string): string =>
    storageOf(program.commands.find((each) => each.name() === name) as Command).data;
  const ask = (name: string, body: object): Promise<void> => control(dataOf(name), name, body);

  command('worlds', "list the running server's worlds, private and sleeping ones too")
    .argument('[game]', 'the id of a game. Without it, those of every game')
    .action((game: string | undefined) => list(dataOf('worlds'), game));

  command('run', 'start a world, unless its key has one')
    .argument('<game>', 'the id of the game, or that and a key, as in bank/guild-7')
    .option('--key <key>', 'the name of the world within its game')
    .option('--options <json>', 'its options', jsonObject)
    .action((game: string, { key, options }: { key?: string; options?: object }) =>
      ask('run', { game, key, options, ...(game.includes('/') && (worldName(game) as object)) }),
    );

  command('kill', 'end a world for good, with all that it holds')
    .argument('<world>', WORLD_HELP, worldName)
    .action((world: unknown) => ask('kill', { world }));

  command('send', "send a world one of its game's server inputs")
    .argument('<world>', WORLD_HELP, worldName)
    .argument('<input>', 'the name of the server input')
    .argument('[payload]', 'its fields, as JSON', jsonObject)
    .action((world: unknown, input: string, payload: object | undefined) => ask('send', { world, input, payload }));

  command('saved', 'print what a game has saved for an account, as JSON')
    .argument('<game>', 'the id of the game')
    .argument('<account>', ACCOUNT_HELP, accountName)
    .action((game: string, account: unknown) => ask('saved', { game, account }));

  command('save', 'change what a game has saved for an account, whether or not it is playing')
    .argument('<game>', 'the id of the game')
    .argument('<account>', ACCOUNT_HELP, accountName)
    .argument('<changes>', 'the fields to change, as JSON', jsonObject)
    .action((game: string, account: unknown, changes: object) => ask('save', { game, account, changes }));
}
