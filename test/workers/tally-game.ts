import { gameFile } from '../support/process/servers.js';

/** A game that counts its inputs, scores the count when a player leaves, and can end with a large event. */
export const tallyGame = (tickMs?: number) =>
  gameFile(`
    import { defineGame, t } from 'tickwell';
    export default defineGame({
      id: 'tally', name: 'Tally', tickMs: ${tickMs}, seats: { max: 8 },
      globals: { count: t.int() },
      tables: { secrets: t.table({ player: t.owner(), word: t.string().visibleTo('owner') }) },
      inputs: { add: {}, finish: {} },
      events: { farewell: { padding: t.bytes(60000) } },
    }).rules({
      join: (world, player) => void world.tables.secrets.add({ player, word: 'of ' + player }),
      leave: (world, player) => world.score(player, world.globals.count),
      on: {
        add: (world) => void world.globals.count++,
        finish(world) {
          for (let i = 0; i < 40; i++) world.emit('farewell', { padding: new Uint8Array(60000) });
          world.end('Done');
        },
      },
    });`);
