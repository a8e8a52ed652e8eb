import type { State } from 'tickwell';
import type { TerminalView } from 'tickwell/client';
import { arena, HEIGHT, step, WIDTH } from './game.js';

/** A terminal does not tell when a key is let go, so a cell keeps its way until the next key. */
const WAYS: Record<string, readonly [x: number, y: number] | undefined> = {
  up: [0, -1],
  down: [0, 1],
  left: [-1, 0],
  right: [1, 0],
  ' ': [0, 0],
};
const NEWS_MS = 4000;

type Cell = State<typeof arena>['cells'][number];

/** The whole map, stretched over the screen. */
function drawMap({ cells, foods }: State<typeof arena>, own: Cell | undefined, columns: number, rows: number): string {
  const grid = Array.from({ length: rows }, () => new Array<string>(columns).fill(' '));
  const columnAt = (x: number): number => Math.max(0, Math.min(columns - 1, Math.floor((x / WIDTH) * columns)));
  const rowAt = (y: number): number => Math.max(0, Math.min(rows - 1, Math.floor((y / HEIGHT) * rows)));
  for (const { x, y } of foods) grid[rowAt(y)][columnAt(x)] = '.';
  for (const cell of cells.toSorted((a, b) => a.radius - b.radius)) {
    const { x, y, radius } = cell;
    const mark = cell === own ? '@' : own && radius > own.radius ? '#' : 'o';
    for (let row = rowAt(y - radius); row <= rowAt(y + radius); row++) {
      for (let column = columnAt(x - radius); column <= columnAt(x + radius); column++) {
        const distance = Math.hypot(((column + 0.5) * WIDTH) / columns - x, ((row + 0.5) * HEIGHT) / rows - y);
        if (distance <= radius) grid[row][column] = mark;
      }
    }
    grid[rowAt(y)][columnAt(x)] = mark;
  }
  if (own) grid[rowAt(own.y)][columnAt(own.x)] = '@';
  return grid.map((line) => line.join('').trimEnd()).join('\n');
}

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
        return `${drawMap(state, own, columns, rows - 1)}\n${footer}`;
      },
      key(name) {
        const way = WAYS[name];
        const own = ownIn(seat.interpolated());
        if (way && own) seat.control({ x: Math.round(own.x + way[0] * WIDTH), y: Math.round(own.y + way[1] * HEIGHT) });
      },
    };
  },
} satisfies TerminalView<typeof arena>;
