import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TerminalView } from '../../client/index.js';
import { gameFiles } from '../../server/bundling/find-games.js';
import { LoadedGame } from '../../world/engine/loaded-game.js';
import { loadModule } from '../load-module.js';

const VIEW_FILES = ['terminal.ts', 'terminal.js'];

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
  if (!file) return { id: await loadModule(rules, (exported) => new LoadedGame(exported, '').schema.id) };
  const view = await loadModule(file, checkView);
  return { id: view.game.id, view };
}

/** The view of the game that a transfer has led to: a built-in one's, or that of a game in a folder beside the first's. */
export async function findViewBeside(first: string, id: string): Promise<TerminalView | undefined> {
  const [rules] = rulesFiles(first);
  for (const candidate of [id, ...(rules ? [join(dirname(rules), '..', id)] : [])]) {
    const found = await findView(candidate).catch(() => undefined);
    if (found?.id === id && found.view) return found.view;
  }
  return undefined;
}
