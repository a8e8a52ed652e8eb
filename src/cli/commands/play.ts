import type { Command } from 'commander';
import type { Seat, Session } from '../../client/index.js';
import type { AnyGame } from '../../client/session/session.js';
import type { Game } from '../../game/api/definition.js';
import { printable } from '../../server/log/console-log.js';
import { wholeNumber } from '../arguments.js';
import { checkServed, isInTheClear, reachServer, urlOption } from '../reach-server.js';
import { askPassword } from '../terminal/password.js';
import { showSeat } from '../terminal/show-seat.js';

/** How long the goodbye has to reach the server, when something such as a view's timer keeps the process alive. */
const GOODBYE_MS = 1000;
const INTERRUPTED = 130;

interface Flags {
  readonly url: string;
  readonly world?: number;
  readonly invite?: string;
  readonly key?: string;
  readonly spectate?: boolean;
  readonly name?: string;
}

async function busiestWorld(session: Session, id: string): Promise<number> {
  const [world] = (await session.worldPage({ game: id, order: 'busiest', limit: 1 })).worlds;
  if (world) return world.id;
  throw new Error(`No world of ${id} is running, so there is nothing to watch`);
}

async function takeSeat(session: Session, id: string, { invite, key, world, spectate }: Flags): Promise<Seat> {
  if (key !== undefined && (invite !== undefined || world !== undefined || spectate))
    throw new Error('--key goes with none of --world, --invite and --spectate');
  if (invite === undefined && world === undefined && !spectate) return session.play(id, { key });
  // The server checks only the id of the game.
  const game = { id } as Game<AnyGame>;
  return session.join(invite ?? world ?? (await busiestWorld(session, id)), { game, spectate });
}

/** On one line, which is wiped when the wait is over. */
function sayWait(wait: { message: string } | undefined): void {
  process.stdout.write(`\r\x1b[K${wait?.message ?? ''}`);
}

async function play(game: string, flags: Flags): Promise<void> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb')
    throw new Error('play needs a terminal. Run it in one, with no pipe or redirection');
  const { findView, findViewBeside } = await import('../terminal/find-view.js');
  let session: Session | undefined;
  let isShown = false;
  try {
    const { id, view } = await findView(game);
    session = await reachServer(flags.url, { onWait: (wait) => isShown || sayWait(wait) });
    await checkServed(session, id);
    if (flags.name !== undefined) {
      if (isInTheClear(flags.url))
        console.error('Warning: with no https:// in --url, the password travels in the clear');
      const password = await askPassword(printable(flags.name));
      if (password === undefined) {
        process.exitCode = INTERRUPTED;
        return;
      }
      await session.signIn(flags.name, password);
    }
    const seat = await takeSeat(session, id, flags);
    isShown = true;
    const { exitCode, why } = await showSeat(session, seat, view, (other) => findViewBeside(game, other));
    if (why) console.error(`tickwell: ${printable(why)}`);
    process.exitCode = exitCode;
  } finally {
    session?.close();
    setTimeout(() => process.exit(), GOODBYE_MS).unref();
  }
}

export function addPlayCommand(program: Command): void {
  program
    .command('play')
    .description('play a game in this terminal')
    .argument('<game>', "a game's id, or its path")
    .addOption(urlOption())
    .option('--world <id>', 'join this world (default: any with a free seat, or a new one)', wholeNumber)
    .option('--invite <code>', 'join the world of this invite code')
    .option('--key <key>', 'join the world that has this key')
    .option('--spectate', 'watch that world, or else the busiest')
    .option('--name <account>', 'sign in, and be asked for the password (default: play as a guest)')
    .action(play);
}
