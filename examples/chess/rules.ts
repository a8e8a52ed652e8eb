import { Chess, type Square } from 'chess.js';
import type { Player } from 'tickwell';
import { bot } from './bot.js';
import {
  beginGame,
  beginTurn,
  type ChessWorld,
  finish,
  meetDeadline,
  putAwayWhenDone,
  resign,
  sideOf,
  waitForOpponent,
  writeNotes,
} from './course.js';
import { chess, hasBegun, type Move, other } from './game.js';
import { positionOf, resultOf } from './position.js';
import { text } from './text.js';

const OVER = { reject: 'The game is over' };
const NOT_OVER = { reject: 'The game is not over' };

function move(world: ChessWorld, player: Player, { from, to, promotion }: Move): { reject: string } | undefined {
  const { globals, tables } = world;
  if (globals.result) return OVER;
  if (globals.phase === 'waiting') return { reject: 'Wait for an opponent' };
  // The board is made anew for each move, so all that a game knows is in the world.
  const board = new Chess(globals.fen);
  const side = sideOf(world, player);
  if (board.turn() !== side.color) return { reject: 'It is not your move' };
  const ways = board
    .moves({ square: from as Square, verbose: true })
    .filter((way) => way.from === from && way.to === to);
  const chosen = ways.find((way) => way.promotion === promotion);
  if (!chosen) return { reject: ways[0]?.promotion ? 'Choose a piece to promote to' : 'That move is not legal' };

  board.move(chosen);
  globals.fen = board.fen();
  tables.moves.add({ san: chosen.san, from, to });
  if (chosen.captured || chosen.piece === 'p') globals.positions = [];
  globals.positions.push(positionOf(globals.fen));
  side.mayOfferDraw = true;
  if (globals.drawOfferedBy !== side.color) globals.drawOfferedBy = undefined;

  const result = resultOf(board, globals.positions);
  if (result) finish(world, result);
  else beginTurn(world);
}

export default chess.rules({
  start: waitForOpponent,
  join(world, player) {
    const { sides } = world.tables;
    const [first] = sides;
    const color = first ? other(first.color) : world.random.pick(['w', 'b'] as const);
    const { name, bot: isBot } = world.players.info(player);
    sides.add({ color, player, name: isBot ? 'Computer' : name });
    if (first) beginGame(world);
    else writeNotes(world);
  },
  renamed(world, player) {
    sideOf(world, player).name = world.players.info(player).name;
    writeNotes(world);
  },
  leave(world, player) {
    const side = sideOf(world, player);
    if (!world.globals.result) resign(world, side);
    side.player = undefined;
    putAwayWhenDone(world);
  },
  on: {
    move,
    resign(world, player) {
      if (world.globals.result) return OVER;
      resign(world, sideOf(world, player));
    },
    offerDraw(world, player) {
      const { globals, tables } = world;
      const side = sideOf(world, player);
      if (globals.result) return OVER;
      if (!hasBegun(tables.moves.size)) return { reject: 'Both must move before a draw' };
      if (globals.drawOfferedBy === other(side.color)) return finish(world, { ending: 'agreement' });
      if (!side.mayOfferDraw) return { reject: 'Move before you offer another draw' };
      side.mayOfferDraw = false;
      globals.drawOfferedBy = side.color;
      writeNotes(world);
    },
    declineDraw(world, player) {
      if (world.globals.drawOfferedBy !== other(sideOf(world, player).color))
        return { reject: 'You have no offer of a draw' };
      world.globals.drawOfferedBy = undefined;
      writeNotes(world);
    },
    callBot(world) {
      if (world.globals.phase !== 'waiting') return { reject: 'The game has no free seat' };
      world.setBots(2);
    },
    sawResult(world, player) {
      if (!world.globals.result) return NOT_OVER;
      sideOf(world, player).sawResult = true;
      writeNotes(world);
      putAwayWhenDone(world);
    },
  },
  onTimer: { deadline: meetDeadline },
  bot,
  text,
});
