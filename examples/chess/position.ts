import { Chess, type Color, type Move as LegalMove } from 'chess.js';
import { type Move, other, type Promotion, type Result } from './game.js';

export const turnOf = (fen: string): Color => fen.split(' ')[1] as Color;

/** What has to be the same for a repetition: the pieces, the turn, castling rights and a legal en passant. */
export const positionOf = (fen: string): string => fen.split(' ', 4).join(' ');

/** A move of chess.js as the input that makes it. */
export const inputOf = ({ from, to, promotion }: LegalMove): Move => ({
  from,
  to,
  promotion: promotion as Promotion | undefined,
});

/** How the position ends the game, if it does. A board made from a FEN has no history, so `positions` stands for that. */
export function resultOf(board: Chess, positions: readonly string[]): Result | undefined {
  const now = positionOf(board.fen());
  if (board.isCheckmate()) return { ending: 'checkmate', winner: other(board.turn()) };
  if (board.isStalemate()) return { ending: 'stalemate' };
  if (board.isInsufficientMaterial()) return { ending: 'material' };
  if (positions.filter((position) => position === now).length >= 3) return { ending: 'repetition' };
  if (board.isDrawByFiftyMoves()) return { ending: 'fiftyMoves' };
}

/** Whether a side has the pieces to mate, given the worst play by the other. chess.js asks that only of both at once. */
export function canMate(fen: string, color: Color): boolean {
  const board = new Chess(fen);
  const pieces = board.board().flatMap((rank) => rank.flatMap((piece) => (piece && piece.type !== 'k' ? piece : [])));
  const own = pieces.filter((piece) => piece.color === color);
  if (!own.length) return false;
  // A lone knight or bishop mates only a king whose own piece is in its way, and cannot take or block the attacker.
  if (own.length === 1 && own[0].type === 'n')
    return pieces.some((piece) => piece.color !== color && piece.type !== 'q');
  if (own.some(({ type }) => type !== 'b')) return true;
  const shade = board.squareColor(own[0].square);
  return pieces.some(({ type, square }) => (type === 'b' ? board.squareColor(square) !== shade : 'pn'.includes(type)));
}
