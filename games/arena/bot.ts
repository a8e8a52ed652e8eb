import type { Bot } from 'tickwell';
import { type arena, HEIGHT, WIDTH } from './game.js';

type Point = { x: number; y: number };

/** How close the edge of a larger cell may come, and how far away a smaller cell is worth a chase. */
const DANGER = 60;
const CHASE = 150;
/** Eating needs the other cell wholly inside, so one of nearly the same size is neither threat nor prey. */
const LARGER = 1.2;

function nearest<Row extends Point>(
  from: Point,
  rows: readonly Row[],
  counts: (row: Row, distance: number) => boolean,
) {
  let best: Row | undefined;
  let least = Infinity;
  for (const row of rows) {
    const squared = (row.x - from.x) ** 2 + (row.y - from.y) ** 2;
    if (squared >= least || !counts(row, Math.sqrt(squared))) continue;
    best = row;
    least = squared;
  }
  return best;
}

/** Runs from a larger cell, chases a smaller one, and otherwise eats the nearest food. */
export function bot(me: Bot<typeof arena>): () => void {
  const steer = ({ x, y }: Point): void => me.control({ x: Math.round(x), y: Math.round(y) });
  return () => {
    const [self] = me.mine.cells;
    if (!self) return;
    const { foods } = me.state;
    const cells = me.state.cells.filter(({ faded }) => !faded);
    const threat = nearest(self, cells, ({ radius }, far) => radius > LARGER * self.radius && far < radius + DANGER);
    if (threat) {
      // Leaning toward the middle keeps it out of the corners.
      const flee = (own: number, other: number, middle: number): number => own + 4 * (own - other) + (middle - own) / 8;
      return steer({ x: flee(self.x, threat.x, WIDTH / 2), y: flee(self.y, threat.y, HEIGHT / 2) });
    }
    const prey = nearest(self, cells, ({ radius }, far) => LARGER * radius < self.radius && far < CHASE);
    steer(prey ?? nearest(self, foods, () => true) ?? self);
  };
}
