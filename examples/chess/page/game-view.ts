import { Chess, type Color, type Piece, SQUARES, type Square } from 'chess.js';
import { hasBegun, other } from '../game.js';

import { turnOf } from '../position.js';
import { COLOR_NAMES, describeResult } from '../wording.js';
import type { ChessSeat } from './enter.js';

export type Action = 'callBot' | 'offerDraw' | 'acceptDraw' | 'declineDraw' | 'resign' | 'abort' | 'remove';

export interface SquareView {
  readonly square: Square;
  readonly piece?: Piece;
  readonly isMovable: boolean;
  readonly isPicked: boolean;
  /** Whether the piece that is picked can go here. */
  readonly isTarget: boolean;
  readonly isLastMove: boolean;
  readonly isInCheck: boolean;
}

export interface SideView {
  readonly color: Color;
  readonly name: string;
  /** Present while this side's clock runs. */
  readonly deadline?: number;
}

/** All that the page shows of a game, as plain data. */
export interface GameView {
  /** From the top left, with the viewer's own pieces at the bottom. */
  readonly squares: readonly SquareView[];
  readonly near: SideView;
  readonly far: SideView;
  readonly status: string;
  readonly terms: string;
  readonly offer: string;
  readonly wantsFriend: boolean;
  readonly moves: readonly string[];
  readonly actions: readonly Action[];
}

export const ownSide = (seat: ChessSeat) => seat.mine.sides.at(0);

const canAct = (seat: ChessSeat): boolean => seat.status === 'playing' && !seat.paused;

/** The moves that the viewer can make now with the piece on a square. */
export function movesFrom(seat: ChessSeat, square: Square | undefined) {
  return square && isToMove(seat) ? new Chess(seat.state.globals.fen).moves({ square, verbose: true }) : [];
}

function isToMove(seat: ChessSeat): boolean {
  const { phase, fen } = seat.state.globals;
  return canAct(seat) && phase === 'playing' && turnOf(fen) === ownSide(seat)?.color;
}

function statusOf(seat: ChessSeat, board: Chess): string {
  const { phase, result } = seat.state.globals;
  const own = ownSide(seat)?.color;
  if (result) return describeResult(result, own);
  if (phase === 'waiting') return 'Waiting for an opponent';
  const check = board.inCheck() ? '. Check!' : '';
  if (!own) return `${COLOR_NAMES[board.turn()]} to move${check}`;
  return (board.turn() === own ? 'Your move' : 'Their move') + check;
}

function actionsOf(seat: ChessSeat): Action[] {
  const { globals, moves } = seat.state;
  const side = ownSide(seat);
  if (!side || !canAct(seat)) return [];
  if (globals.result) return ['remove'];
  if (globals.phase === 'waiting') return ['callBot', 'abort'];
  if (!hasBegun(moves.length)) return ['abort'];
  if (globals.drawOfferedBy === other(side.color)) return ['acceptDraw', 'declineDraw', 'resign'];
  return side.mayOfferDraw && !globals.drawOfferedBy ? ['offerDraw', 'resign'] : ['resign'];
}

export function gameView(seat: ChessSeat, picked: Square | undefined): GameView {
  const { globals, sides } = seat.state;
  const board = new Chess(globals.fen);
  const moves = seat.state.moves.toSorted((one, another) => one.id - another.id);
  const last = moves.at(-1);
  const near = ownSide(seat)?.color ?? 'w';
  const targets = movesFrom(seat, picked).map(({ to }) => to);
  const mover = isToMove(seat) ? near : undefined;
  const days = seat.options.daysPerMove;

  function squareView(square: Square): SquareView {
    const piece = board.get(square);
    return {
      square,
      piece,
      isMovable: !!piece && piece.color === mover,
      isPicked: !!mover && square === picked,
      isTarget: targets.includes(square),
      isLastMove: square === last?.from || square === last?.to,
      isInCheck: piece?.type === 'k' && piece.color === board.turn() && board.inCheck(),
    };
  }
  const sideView = (color: Color): SideView => ({
    color,
    name: sides.find((side) => side.color === color)?.name ?? 'Nobody yet',
    deadline: globals.phase === 'playing' && board.turn() === color ? globals.deadline : undefined,
  });

  return {
    squares: (near === 'w' ? SQUARES : SQUARES.toReversed()).map(squareView),
    near: sideView(near),
    far: sideView(other(near)),
    status: statusOf(seat, board),
    terms: `${globals.rated ? 'Rated' : 'Not rated'} · ${days} ${days === 1 ? 'day' : 'days'} for each move`,
    offer: globals.drawOfferedBy ? `${COLOR_NAMES[globals.drawOfferedBy]} offers a draw` : '',
    wantsFriend: globals.phase === 'waiting',
    moves: moves.map(({ san }) => san),
    actions: actionsOf(seat),
  };
}
