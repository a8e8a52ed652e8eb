import { Chess, type Color, type Move, type Square } from 'chess.js';
import type { Bot } from 'tickwell';
import { type chess, other } from './game.js';
import { inputOf, turnOf } from './position.js';

/** In pawns. A king's worth only says that it takes nothing that is defended. */
const WORTH = { p: 1, n: 3, b: 3.2, r: 5, q: 9, k: 100 };
const MATE = 1000;
const OPENING_MOVES = 12;

const piecesOf = (board: Chess) => board.board().flatMap((rank) => rank.flatMap((piece) => piece ?? []));

const leadOf = (board: Chess, color: Color): number =>
  piecesOf(board).reduce((sum, piece) => sum + (piece.color === color ? 1 : -1) * WORTH[piece.type], 0);

/** From 0 in a corner to 6 in the middle. */
const centrality = (square: Square): number =>
  7 - Math.abs(square.charCodeAt(0) - 100.5) - Math.abs(Number(square[1]) - 4.5);

/** The most that the other side wins by one capture, and the recapture if there is one. */
function dangerTo(board: Chess, color: Color): number {
  const losses = piecesOf(board).map((piece) => {
    if (piece.color !== color || piece.type === 'k') return 0;
    const takers = board.attackers(piece.square, other(color)).map((square) => WORTH[board.get(square)?.type ?? 'k']);
    if (!takers.length) return 0;
    return WORTH[piece.type] - (board.isAttacked(piece.square, color) ? Math.min(...takers) : 0);
  });
  return Math.max(...losses);
}

/** Pieces come out toward the middle, the king and queen wait, and later the pawns run. */
function styleOf(move: Move, isOpening: boolean): number {
  if (move.isKingsideCastle() || move.isQueensideCastle()) return 0.5;
  if (isOpening && 'kqr'.includes(move.piece)) return -0.2;
  if (!isOpening && move.piece === 'p') return 0.2;
  return (move.piece === 'p' ? centrality(move.to) / 2 : centrality(move.to) - centrality(move.from)) * 0.08;
}

function worthOf(move: Move): number {
  if (move.san.endsWith('#')) return MATE;
  const after = new Chess(move.after);
  if (after.isDraw()) return 0;
  const style = styleOf(move, after.moveNumber() <= OPENING_MOVES);
  return leadOf(after, move.color) - dangerTo(after, move.color) + style;
}

const allowsMate = (move: Move): boolean => new Chess(move.after).moves().some((reply) => reply.endsWith('#'));

/** Mates in one, avoids being mated in one, takes what is free and guards what hangs. It accepts a draw when behind. */
export function bot(me: Bot<typeof chess>): () => void {
  return () => {
    const { phase, fen, drawOfferedBy } = me.state.globals;
    const [side] = me.mine.sides;
    if (!side || phase === 'waiting') return;
    if (phase === 'over') return me.leave();
    const board = new Chess(fen);
    if (drawOfferedBy === other(side.color))
      return me.send(leadOf(board, side.color) < -1 ? 'offerDraw' : 'declineDraw');
    if (turnOf(fen) !== side.color) return;
    const ranked = board
      .moves({ verbose: true })
      .map((move) => ({ move, worth: worthOf(move) + me.random.float(0, 0.15) }))
      .sort((one, another) => another.worth - one.worth);
    me.send('move', inputOf((ranked.find(({ move }) => !allowsMate(move)) ?? ranked[0]).move));
  };
}
