import type { Player, State, TextMode } from 'tickwell';
import { DIRECTIONS, HEIGHT, isWall, placeOf, type snakePit, squareAt, WIDTH } from './game.js';

/** The whole board would not fit in one packet. */
const WINDOW = { columns: 41, rows: 21 };

/** The part of the board around a square: `@` and `*` are the player's snake, `O` and `o` the others. */
export function drawBoard(
  { snakes, body, foods }: State<typeof snakePit>,
  player: Player | undefined,
  around: number,
  { columns, rows } = WINDOW,
): string {
  const marks = new Map<number, string>();
  for (const { square } of foods) marks.set(square, '$');
  for (const part of body) marks.set(part.square, part.player === player ? '*' : 'o');
  for (const snake of snakes) if (!snake.faded) marks.set(snake.head, snake.player === player ? '@' : 'O');

  const range = (middle: number, size: number, whole: number): number[] => {
    const first = Math.max(0, Math.min(whole - size, middle - Math.floor(size / 2)));
    return Array.from({ length: Math.min(size, whole) }, (_, i) => first + i);
  };
  const markAt = (square: number): string => marks.get(square) ?? (isWall(square) ? '+' : ' ');
  const middle = placeOf(around);
  const xs = range(middle.x, columns, WIDTH);
  return range(middle.y, rows, HEIGHT)
    .map((y) => `${xs.map((x) => markAt(squareAt(x, y))).join('')}\n`)
    .join('');
}

/** The head to look at: the player's own, or for a spectator that of the longest snake. */
export function headToFollow({ snakes }: State<typeof snakePit>, player: Player | undefined): number | undefined {
  const followed = snakes.filter((snake) => !player || snake.player === player);
  return followed.sort((a, b) => b.length - a.length || a.id - b.id).at(0)?.head;
}

export const MIDDLE = squareAt(Math.floor(WIDTH / 2), Math.floor(HEIGHT / 2));

export const text: TextMode<typeof snakePit> = {
  open(client) {
    let around = MIDDLE;
    function sendBoard(): void {
      const view = client.view();
      around = headToFollow(view, client.player) ?? around;
      client.write(drawBoard(view, client.player, around));
    }
    return {
      receive(datagram) {
        for (const word of datagram.toLowerCase().split(/\s+/)) {
          const direction = DIRECTIONS.find((name) => name === word);
          if (direction) client.send('turn', { direction });
        }
      },
      update: sendBoard,
      events: { crashed: ({ length }) => client.write(`You crashed at length ${length}\n`) },
    };
  },
};
