import { gameFiles } from '../../server/bundling/find-games.js';
import { LoadedGame } from '../../world/engine/loaded-game.js';
import { loadModule } from '../load-module.js';
import { checkServed, reachServer } from '../reach-server.js';
import type { Plan } from './bot-client.js';
import { showProgress } from './progress.js';
import { reportLines } from './report.js';
import { Swarm } from './swarm.js';

/** How long the goodbyes have to reach the server, when something such as a bot's own timer keeps the process alive. */
const GOODBYE_MS = 3000;
const INTERRUPTED = 130;
/** Decoding the frames of a busy world for more clients than this takes more than the generator's one core. */
const ALL_THINK_UP_TO = 200;
const THINKERS_IN_A_CROWD = 20;

type Flags = Omit<Plan, 'game' | 'thinkers'> & { thinkers?: number; json?: boolean };

function thinkersFor({ schema }: LoadedGame, { count, thinkers }: Flags): number {
  if (schema.tickMs) return Math.min(count, thinkers ?? (count > ALL_THINK_UP_TO ? THINKERS_IN_A_CROWD : count));
  if (thinkers === undefined || thinkers >= count) return count;
  throw new Error(`"${schema.id}" has no ticks, so each bot must think for itself. Leave --thinkers out`);
}

async function loadGame(name: string): Promise<LoadedGame> {
  const [file, ...others] = gameFiles([name]);
  if (others.length) throw new Error(`${name} holds ${others.length + 1} games. Give the folder of one`);
  const game = await loadModule(file, (exported) => new LoadedGame(exported, ''));
  if (!game.rules.bot) throw new Error(`The game "${game.schema.id}" has no bot. Add one to the rules in ${file}`);
  return game;
}

export async function runBots(name: string, flags: Flags): Promise<void> {
  const game = await loadGame(name);
  const thinkers = thinkersFor(game, flags);
  const session = await reachServer(flags.url, { reconnectMs: 0 });
  await checkServed(session, game.schema.id).finally(() => session.close());

  // A reader that goes away must not keep the bots from leaving.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const swarm = new Swarm({ ...flags, game, thinkers });
  // Under npx, one Ctrl-C arrives twice.
  process.on('SIGINT', swarm.interrupt).on('SIGTERM', swarm.interrupt);
  const stopProgress = showProgress(process.stderr, () => swarm.progress());
  const report = await swarm.run().finally(stopProgress);
  console.log(flags.json ? JSON.stringify(report, undefined, 2) : reportLines(report).join('\n'));
  const { asked, failed } = report.bots;
  if (failed) console.error(`tickwell: ${failed} of ${asked} bots could not play`);
  process.exitCode = report.interrupted ? INTERRUPTED : failed ? 1 : 0;
  setTimeout(() => process.stdout.write('', () => process.exit()), GOODBYE_MS).unref();
}
