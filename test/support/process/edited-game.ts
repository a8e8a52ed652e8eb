import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../src/base/package-paths.js';
import { edit } from './projects.js';
import { scratchFolder } from './servers.js';

export type Edit = [file: string, before: string, after: string];

/** A copy of one of the repository's games, edited so that a test need not wait for chance or race a timer. */
export function editedGame(folder: string, ...edits: Edit[]) {
  const copy = scratchFolder();
  for (const each of [folder, 'web']) cpSync(packagePath(each), join(copy, each), { recursive: true });
  symlinkSync(packagePath('node_modules'), join(copy, 'node_modules'));
  const game = join(copy, folder);
  for (const [file, before, after] of edits) edit(join(game, file), before, after);
  return game;
}
