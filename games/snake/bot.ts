import type { Bot } from 'tickwell';
import { DIRECTIONS, type Direction, placeOf, type snake, squareAt } from './game.js';

const WAYS = Object.keys(DIRECTIONS) as Direction[];

const next = (square: number, way: Direction): number => square + squareAt(DIRECTIONS[way].x, DIRECTIONS[way].y);

/** How many free squares can be reached from one, counting no further than `enough`. */
function roomAt(start: number, isTaken: (square: number) => boolean, enough: number): number {
  const reached = new Set(isTaken(start) ? [] : [start]);
  for (const square of reached) {
    if (reached.size >= enough) return enough;
    for (const way of WAYS) if (!isTaken(next(square, way))) reached.add(next(square, way));
  }
  return reached.size;
}

function distance(from: number, to: number): number {
  const [a, b] = [placeOf(from), placeOf(to)];
  return Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
}

/** Heads for the food, by a way that leaves room for its whole body. */
export function bot(me: Bot<typeof snake>): () => void {
  const walls = new Set(me.state.walls.map(({ square }) => square));
  let lastHead: number | undefined;
  return () => {
    const { head, food, heading } = me.state.globals;
    if (head === lastHead) return;
    lastHead = head;
    const body = new Set(me.state.body.map(({ square }) => square));
    const isTaken = (square: number): boolean => walls.has(square) || body.has(square);
    // The present heading comes first, and so wins a tie.
    const [{ way }] = [heading, ...WAYS.filter((other) => other !== heading)]
      .map((way) => ({ way, room: roomAt(next(head, way), isTaken, body.size), far: distance(next(head, way), food) }))
      .sort((a, b) => b.room - a.room || a.far - b.far);
    if (way !== heading) me.send('turn', { direction: way });
  };
}
