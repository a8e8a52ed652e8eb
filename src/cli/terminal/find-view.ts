import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { TerminalView } from '../../client/index.js';
import { LoadedGame } from '../../host/loaded-game.js';
import { stackOf } from '../../host/messages.js';
import { bundleRules } from '../../server/bundler.js';
import { withPlace } from '../../server/console-log.js';
import { gameFiles } from '../../server/game-files.js';
import { writeBundle } from '../../supervisor/bundle-shelf.js';

const VIEW_FILES = ['terminal.ts', 'terminal.js'];

/** Bundles and runs a file, and gives its default export to `check`. */
async function load<Loaded>(file: string, check: (exported: unknown) => Loaded): Promise<Loaded> {
  const code = await bundleRules(file);
  const folder = await mkdtemp(join(tmpdir(), 'tickwell-play-'));
  process.setSourceMapsEnabled(true);
  try {
    return check((await import(pathToFileURL(await writeBundle(folder, code)).href)).default);
  } catch (error) {
    throw new Error(withPlace(`${file} does not load: ${(error as Error)?.message ?? error}`, stackOf(error)));
  } finally {
    await rm(folder, { recursive: true });
  }
}

function checkView(exported: unknown): TerminalView {
  const view = exported as TerminalView | undefined;
  if (typeof view?.game?.id === 'string' && typeof view.open === 'function') return view;
  throw new Error('The file must end with: export default { game, open(seat) { … } }');
}

function rulesFiles(game: string): string[] {
  try {
    return gameFiles([game]);
  } catch (error) {
    // A bare word that names no game here may name one on the server.
    if (/[./\\]/.test(game)) throw error;
    return [];
  }
}

/** The id of the game that a built-in id, a path or a server's id names, and the game's own view if it has one. */
export async function findView(game: string): Promise<{ id: string; view?: TerminalView }> {
  const [rules, ...others] = rulesFiles(game);
  if (!rules) return { id: game };
  if (others.length) throw new Error(`${game} holds ${others.length + 1} games. Give the folder of one`);
  const file = VIEW_FILES.map((name) => join(dirname(rules), name)).find(existsSync);
  if (!file) return { id: await load(rules, (exported) => new LoadedGame(exported, '').schema.id) };
  const view = await load(file, checkView);
  return { id: view.game.id, view };
}
