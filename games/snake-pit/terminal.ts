import type { TerminalView } from 'tickwell/client';
import { KEYS } from '../snake/terminal.js';
import { snakePit } from './game.js';
import { drawBoard, headToFollow, MIDDLE } from './text.js';

export default {
  game: snakePit,
  needs: { columns: 41, rows: 12 },
  open(seat) {
    let around = MIDDLE;
    return {
      draw(columns, rows) {
        const { state, player } = seat;
        const [own] = seat.mine.snakes;
        around = headToFollow(state, player) ?? around;
        const playing = own ? `Length ${own.length}. Arrow keys or WASD turn @` : 'Crashed. A new snake is coming';
        const footer = player ? playing : `Snakes: ${state.snakes.length}`;
        return drawBoard(state, player, around, { columns, rows: rows - 1 }) + footer;
      },
      key(name) {
        const direction = KEYS[name.toLowerCase()];
        if (direction) seat.send('turn', { direction });
      },
    };
  },
} satisfies TerminalView<typeof snakePit>;
