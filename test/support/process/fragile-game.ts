import { writeFileSync } from 'node:fs';
import { gameFile } from './servers.js';

const SOURCE = `import { defineGame, t } from 'tickwell';
export default defineGame({
  id: 'fragile', name: 'Fragile', tickMs: 40, seats: { max: 4 },
  globals: { snapped: t.boolean() },
  inputs: { snap: {}, say: { text: t.string(100) } },
}).rules({
  on: {
    snap(world) { world.globals.snapped = true; },
    say(_world, _player, { text }) { throw new Error(text); },
  },
  tick(world) {
    if (world.globals.snapped) throw new Error('It snapped');
  },
  bot: () => () => {},
});`;

/** A game whose `say` throws its text, and whose `snap` pauses the world until a reload after `mend`. */
export function fragileGame() {
  const file = gameFile(SOURCE);
  return { file, mend: () => writeFileSync(file, SOURCE.replace('if (world.globals.snapped)', 'if (false)')) };
}
