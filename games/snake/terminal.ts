import type { TerminalView } from 'tickwell/client';
import { type Direction, HEIGHT, snake, WIDTH } from './game.js';
import { drawBoard } from './text.js';

export const KEYS: Record<string, Direction | undefined> = {
  up: 'up',
  down: 'down',
  left: 'left',
  right: 'right',
  w: 'up',
  s: 'down',
  a: 'left',
  d: 'right',
};

export default {
  game: snake,
  needs: { columns: WIDTH, rows: HEIGHT + 2 },
  open(seat) {
    let crash = '';
    seat.onEvent('crashed', ({ length }) => {
      crash = `. Crashed at ${length}`;
    });
    return {
      draw: () =>
        `${drawBoard(seat.state)}Length ${seat.state.body.length}, heading ${seat.state.globals.heading}${crash}\n` +
        (seat.player ? 'Arrow keys or WASD turn' : ''),
      key(name) {
        const direction = KEYS[name.toLowerCase()];
        if (direction) seat.send('turn', { direction });
      },
    };
  },
} satisfies TerminalView<typeof snake>;
