import type { State } from 'tickwell';
import type { TerminalView } from 'tickwell/client';
import { arena, HEIGHT, step, WIDTH } from './game.js';
import { cellMarks, drawMarks, WAYS } from './terminal-map.js';

const NEWS_MS = 4000;

type Cell = State<typeof arena>['cells'][number];

export default {
  game: arena,
  needs: { columns: 40, rows: 12 },
  open(seat) {
    let news = { text: '', until: 0 };
    seat.predict(step);
    seat.onEvent('eaten', ({ name }) => {
      news = { text: `${name} ate you`, until: seat.time + NEWS_MS };
    });
    const ownIn = ({ cells }: State<typeof arena>): Cell | undefined =>
      cells.find(({ player }) => player === seat.player);

    return {
      draw(columns, rows) {
        const state = seat.interpolated();
        const own = ownIn(state);
        const help = seat.time < news.until ? news.text : 'Arrows steer @, space stops. # is bigger, o is not';
        const rank = own && state.cells.filter(({ radius }) => radius > own.radius).length + 1;
        const footer = own
          ? `Radius ${Math.round(own.radius)}, place ${rank} of ${state.cells.length}. ${help}`
          : `Players: ${state.cells.length}`;
        const marks = [...state.foods.map((food) => ({ ...food, mark: '.' })), ...cellMarks(state.cells, seat.player)];
        return `${drawMarks(marks, { x: 0, y: 0, width: WIDTH, height: HEIGHT }, columns, rows - 1)}\n${footer}`;
      },
      key(name) {
        const way = WAYS[name];
        const own = ownIn(seat.interpolated());
        if (way && own) seat.control({ x: Math.round(own.x + way[0] * WIDTH), y: Math.round(own.y + way[1] * HEIGHT) });
      },
    };
  },
} satisfies TerminalView<typeof arena>;
