import type { TerminalView } from 'tickwell/client';
import { BEATS, HANDS, rps } from './game.js';

const ROUNDS_SHOWN = 15;

export default {
  game: rps,
  open(seat) {
    let rounds: string[] = [];
    seat.onEvent('round', ({ machine, player }) => {
      const result = machine === player ? 'a tie' : BEATS[player] === machine ? 'you win' : 'the machine wins';
      rounds = [`Your ${player} against ${machine}: ${result}`, ...rounds].slice(0, ROUNDS_SHOWN);
    });
    return {
      draw() {
        const { playerScore, machineScore } = seat.state.globals;
        const score = `You ${playerScore}, the machine ${machineScore}`;
        return ['Press r for rock, p for paper or s for scissors', '', score, '', ...rounds].join('\n');
      },
      key(name) {
        const hand = HANDS.find(([letter]) => letter === name.toLowerCase());
        if (hand) seat.send('play', { hand });
      },
    };
  },
} satisfies TerminalView<typeof rps>;
