import { defineGame, t } from 'tickwell';

/** The board, with its walls. */
export const WIDTH = 41;
export const HEIGHT = 21;

export const DIRECTIONS = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
} as const;

export type Direction = keyof typeof DIRECTIONS;

/** Squares are numbered row by row, from the top left. */
export const squareAt = (x: number, y: number): number => y * WIDTH + x;
export const placeOf = (square: number): { x: number; y: number } => ({
  x: square % WIDTH,
  y: Math.floor(square / WIDTH),
});

const direction = t.enum('up', 'down', 'left', 'right');
const square = t.int({ min: 0, max: WIDTH * HEIGHT - 1 });

export const snake = defineGame({
  id: 'snake',
  name: 'Snake',
  description: 'Eat the food and keep clear of the walls and your own tail',
  tickMs: 200,
  seats: { max: 1, silenceMs: 900 },
  replays: 'public',
  globals: {
    head: square,
    food: square,
    heading: direction,
    turns: t.list(direction).visibleTo('nobody'),
    /** The snake stands still while its player is away, and for a moment once they are back. */
    waiting: t.optional(t.enum('away', 'back')),
  },
  tables: {
    walls: t.table({ square: square.key() }),
    // Oldest first, so the first row is the tail. A move adds one row and removes one.
    body: t.table({ square: square.key() }),
  },
  inputs: { turn: { direction } },
  events: { crashed: { length: t.int({ min: 0 }) } },
  timers: { moveOn: {} },
});
