import type { Bot } from 'tickwell';
import { DIRECTIONS, isWall, MOVES, placeOf, type snakePit } from './game.js';

/** How many free squares a bot looks for behind a turn. One that looked further would never crash. */
const ROOM = 12;

function stepsBetween(from: number, to: number): number {
  const [a, b] = [placeOf(from), placeOf(to)];
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
}

/** The free squares that can be reached from one, up to `ROOM`. */
function roomAt(start: number, taken: ReadonlySet<number>): number {
  const reached = new Set<number>();
  const reach = (square: number): unknown => !isWall(square) && !taken.has(square) && reached.add(square);
  reach(start);
  for (const square of reached) {
    if (reached.size >= ROOM) return ROOM;
    for (const direction of DIRECTIONS) reach(square + MOVES[direction]);
  }
  return reached.size;
}

/** Takes the way to the nearest food, among the ways that have the most room. */
export function bot(me: Bot<typeof snakePit>): () => void {
  return () => {
    const [snake] = me.mine.snakes;
    if (!snake) return;
    const { body, foods } = me.state;
    const taken = new Set(body.map(({ square }) => square));
    const [best] = DIRECTIONS.map((direction) => {
      const to = snake.head + MOVES[direction];
      const steps = Math.min(...foods.map(({ square }) => stepsBetween(to, square)));
      return { direction, room: roomAt(to, taken), cost: steps + (direction === snake.heading ? 0 : 0.5) };
    }).sort((a, b) => b.room - a.room || a.cost - b.cost);
    if (best.direction !== snake.heading) me.send('turn', { direction: best.direction });
  };
}
