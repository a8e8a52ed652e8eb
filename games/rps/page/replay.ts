import type { Hand } from '../../../web/hands.js';
import type { ReplayDrawing } from '../../../web/replay/drawing.js';
import { paintHands } from '../../../web/replay/paint-hands.js';
import { BEATS, type rps } from '../game.js';

type Round = { player: Hand; machine: Hand; playerScore: number; machineScore: number };

function describe({ player, machine }: Round): string {
  if (player === machine) return `${player} twice: a tie`;
  return BEATS[player] === machine ? `${player} beats ${machine}` : `${machine} beats ${player}`;
}

/** The hands are in no state, and the score is cleared when the player leaves, so both come from the last round. */
const drawReplay: ReplayDrawing<typeof rps> = (pen, size, { state, events, players }) => {
  const round = events.findLast(({ name }) => name === 'round')?.payload as Round | undefined;
  const { playerScore, machineScore } = round ?? state.globals;
  const { player, machine } = round ?? {};
  const sides = [
    {
      name: players.at(0)?.name ?? 'Player',
      hand: player,
      points: playerScore,
      won: !!player && BEATS[player] === machine,
    },
    { name: 'Machine', hand: machine, points: machineScore, won: !!machine && BEATS[machine] === player },
  ];
  paintHands(pen, size, sides, round ? describe(round) : 'Waiting for a hand');
};

export default drawReplay;
