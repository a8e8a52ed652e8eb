import { defineGame, t } from 'tickwell';

/** The board. Its outermost squares are wall. */
export const WIDTH = 73;
export const HEIGHT = 45;
export const TICK_MS = 140;
export const SEATS = 32;

export const DIRECTIONS = ['up', 'down', 'left', 'right'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** Squares are numbered row by row from the top left, so a move adds one of these. */
export const MOVES = { up: -WIDTH, down: WIDTH, left: -1, right: 1 } as const;
export const squareAt = (x: number, y: number): number => y * WIDTH + x;
export const placeOf = (square: number): { x: number; y: number } => ({
  x: square % WIDTH,
  y: Math.floor(square / WIDTH),
});

export function isWall(square: number): boolean {
  const { x, y } = placeOf(square);
  return x <= 0 || y <= 0 || x >= WIDTH - 1 || y >= HEIGHT - 1;
}

const direction = t.enum(...DIRECTIONS);
const square = t.int({ min: 0, max: WIDTH * HEIGHT - 1 });
const name = t.string(32);
const length = t.int({ min: 0 });
const player = t.player();

export const snakePit = defineGame({
  id: 'snake-pit',
  name: 'Snake Pit',
  description: 'Up to 32 snakes on one board, and each that crashes becomes food',
  tickMs: TICK_MS,
  seats: { max: SEATS, silenceMs: 900, bots: 8 },
  replays: 'public',
  tables: {
    // The living snakes.
    snakes: t.table({
      player: t.owner(),
      name,
      head: square,
      heading: direction,
      length,
      turns: t.list(direction).visibleTo('nobody'),
      /** No two snakes have the same. */
      colour: t.optional(t.int({ min: 0, max: SEATS - 1 })),
      /** While its player is away, and for a moment once they are back. */
      still: t.boolean().default(false),
      /** Where a snake that is out of play lay, from tail to head. It has no rows in `body`. */
      faded: t.optional(t.list(square)),
    }),
    // Oldest first, so a player's first row is their tail. The key makes a collision one look-up.
    body: t.table({ player: t.owner(), square: square.key() }),
    foods: t.table({ square: square.key() }),
  },
  inputs: { turn: { direction } },
  /** `into` is the other snake's name, and is absent for a wall or one's own body. */
  events: { crashed: { length, into: t.optional(name) } },
  timers: { respawn: { player }, fade: { player } },
});
