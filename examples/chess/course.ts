import type { Player, Row, World } from 'tickwell';
import { type chess, DAY_MS, hasBegun, other, type Result } from './game.js';
import type { Note } from './note.js';
import { canMate, positionOf, turnOf } from './position.js';
import { describeResult } from './wording.js';

export type ChessWorld = World<typeof chess>;
type Side = Row<typeof chess, 'sides'>;

const WAIT_FOR_OPPONENT_MS = 7 * DAY_MS;
const KEEP_UNSEEN_MS = 7 * DAY_MS;
const KEEP_SEEN_MS = 3_600_000;

export const sideOf = (world: ChessWorld, player: Player): Side => world.tables.sides.ownedBy(player)[0];

/** Each phase has one deadline. It is on the calendar, so it comes even if the world sleeps or the server is down. */
function setDeadline(world: ChessWorld, fromNowMs: number): void {
  world.globals.deadline = world.now + fromNowMs;
  world.timers.set('deadline', { at: world.globals.deadline });
}

function setPhase(world: ChessWorld, phase: ChessWorld['globals']['phase']): void {
  world.globals.phase = phase;
  world.setListing({ phase, open: phase === 'waiting' });
}

function headlineFor({ globals }: ChessWorld, side: Side): string {
  if (globals.result) return (side.sawResult ? '' : 'New: ') + describeResult(globals.result, side.color);
  if (globals.phase === 'waiting') return 'Waiting for an opponent';
  const turn = turnOf(globals.fen) === side.color ? 'Your move' : 'Their move';
  return globals.drawOfferedBy === other(side.color) ? `${turn}, draw offered` : turn;
}

/** Brings both players' "My games" up to date. */
export function writeNotes(world: ChessWorld): void {
  const { globals, tables } = world;
  for (const side of tables.sides) {
    const isOnMove = globals.phase === 'playing' && turnOf(globals.fen) === side.color;
    const note: Note = {
      deadline: globals.result ? undefined : globals.deadline,
      opponent: tables.sides.byKey(other(side.color))?.name,
      wantsAttention: globals.result ? !side.sawResult : isOnMove,
    };
    if (side.player) world.setNote(side.player, headlineFor(world, side), note);
  }
}

export function waitForOpponent(world: ChessWorld): void {
  setPhase(world, 'waiting');
  setDeadline(world, WAIT_FOR_OPPONENT_MS);
}

export function beginGame(world: ChessWorld): void {
  const { globals } = world;
  globals.rated = world.matched;
  globals.positions = [positionOf(globals.fen)];
  setPhase(world, 'playing');
  beginTurn(world);
}

export function beginTurn(world: ChessWorld): void {
  setDeadline(world, world.options.daysPerMove * DAY_MS);
  writeNotes(world);
}

/** The world outlasts its game, since one that has ended is in nobody's list, and an absent player would never hear. */
export function finish(world: ChessWorld, result: Result): void {
  const { globals, tables } = world;
  globals.result = { ending: result.ending, winner: result.winner };
  globals.drawOfferedBy = undefined;
  if (globals.rated && result.ending !== 'aborted') {
    const first = result.winner ?? 'w';
    const players = [first, other(first)].flatMap((color) => tables.sides.byKey(color)?.player ?? []);
    world.rate(result.winner ? players : [players]);
  }
  setPhase(world, 'over');
  setDeadline(world, KEEP_UNSEEN_MS);
  writeNotes(world);
}

export function resign(world: ChessWorld, { color }: Side): void {
  const isLoss = hasBegun(world.tables.moves.size);
  finish(world, isLoss ? { ending: 'resignation', winner: other(color) } : { ending: 'aborted' });
}

export function meetDeadline(world: ChessWorld): void {
  const { phase, fen } = world.globals;
  const winner = other(turnOf(fen));
  if (phase === 'over') world.end('This game has been put away');
  else if (!hasBegun(world.tables.moves.size)) finish(world, { ending: 'aborted' });
  else finish(world, canMate(fen, winner) ? { ending: 'time', winner } : { ending: 'timeWithoutMaterial' });
}

/** Ends a finished game that no person has a seat in, and keeps it only a little longer once all have seen it. */
export function putAwayWhenDone(world: ChessWorld): void {
  const people = [...world.tables.sides].filter(({ player }) => player && !world.players.info(player).bot);
  if (!people.length) world.end('Both players have left');
  else if (people.every(({ sawResult }) => sawResult))
    setDeadline(world, Math.min(KEEP_SEEN_MS, world.globals.deadline - world.now));
}
