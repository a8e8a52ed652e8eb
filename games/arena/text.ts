import type { TextMode } from 'tickwell';
import type { arena } from './game.js';

/** `<x> <y>` sets the target. Each datagram is answered with the player's place and radius. */
export const text: TextMode<typeof arena> = {
  open: (client) => ({
    receive(datagram) {
      const [, x, y] = /(-?\d{1,12})\s+(-?\d{1,12})\s*$/.exec(datagram) ?? [];
      if (x) client.control({ x: Number(x), y: Number(y) });
      const cell = client.view().cells.find(({ player }) => player === client.player);
      client.write(
        cell ? `at ${Math.round(cell.x)} ${Math.round(cell.y)} radius ${cell.radius.toFixed(1)}\n` : 'spectating\n',
      );
    },
    events: { eaten: () => client.write('You were eaten, and start again\n') },
  }),
};
