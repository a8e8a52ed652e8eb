import { type Color, DEFAULT_POSITION } from 'chess.js';
import { defineGame, t } from 'tickwell';

export const DAY_MS = 86_400_000;
export const PROMOTIONS = ['q', 'r', 'b', 'n'] as const;
const ENDINGS = [
  'checkmate',
  'resignation',
  'time',
  'timeWithoutMaterial',
  'stalemate',
  'repetition',
  'fiftyMoves',
  'material',
  'agreement',
  'aborted',
] as const;

export type Promotion = (typeof PROMOTIONS)[number];
export type Ending = (typeof ENDINGS)[number];

export interface Result {
  readonly ending: Ending;
  readonly winner?: Color;
}

export interface Move {
  readonly from: string;
  readonly to: string;
  readonly promotion?: Promotion;
}

export const other = (color: Color): Color => (color === 'w' ? 'b' : 'w');

/** Until both have moved, a game that ends is aborted. */
export const hasBegun = (plies: number): boolean => plies >= 2;

const color = t.enum('w', 'b');
const square = t.string(2);
const fen = t.string(100);

export const chess = defineGame({
  id: 'chess',
  name: 'Chess by post',
  description: 'Several games at once, with days for each move',
  lasting: true,
  seats: { max: 2, keep: true },
  queue: { size: 2 },
  replays: 'public',
  options: { daysPerMove: t.int({ min: 1, max: 14 }).default(3) },
  globals: {
    phase: t.enum('waiting', 'playing', 'over'),
    /** For the page. Only the queue's games are rated. */
    rated: t.boolean(),
    fen: fen.default(DEFAULT_POSITION),
    /** The positions since the last capture or pawn move, which are the only ones that can come again. */
    positions: t.list(fen, 101).visibleTo('nobody'),
    /** In Unix time: when the wait for an opponent ends, when the flag falls, or when a finished game is put away. */
    deadline: t.number(),
    drawOfferedBy: t.optional(color),
    result: t.optional(t.record({ ending: t.enum(...ENDINGS), winner: t.optional(color) })),
  },
  tables: {
    sides: t.table({
      color: color.key(),
      /** Absent once the player has left. The row stays, since the other's page still shows the name. */
      player: t.optional(t.owner()),
      name: t.string(64),
      /** One offer for each of their moves. */
      mayOfferDraw: t.boolean().default(true),
      sawResult: t.boolean().default(false),
    }),
    /** The fifty-move rule keeps these under 12,000. */
    moves: t.table({ san: t.string(8), from: square, to: square }),
  },
  inputs: {
    move: { from: square, to: square, promotion: t.optional(t.enum(...PROMOTIONS)) },
    resign: {},
    /** Accepts the other's offer, if there is one. */
    offerDraw: {},
    declineDraw: {},
    callBot: {},
    sawResult: {},
  },
  timers: { deadline: {} },
});
