import type { TerminalView } from 'tickwell/client';
import { HANDS, rpsDuel } from './game.js';
import { BEGAN, describeEnd, describeRound } from './text.js';

const LINES_SHOWN = 15;

export default {
  game: rpsDuel,
  open(seat) {
    let news: string[] = [];
    const tell = (line: string): void => void (news = [line, ...news].slice(0, LINES_SHOWN));
    seat.onEvent('round', ({ plays }) => tell(describeRound(plays, seat.player)));
    seat.onEvent('over', ({ winner, forfeit }) => tell(describeEnd(winner, forfeit, seat.player)));
    return {
      draw() {
        const { globals, duelists } = seat.state;
        const asking = globals.phase === 'over' ? 'Press a to play again' : 'Press a to agree to a rated duel';
        const between = seat.mine.duelists[0]?.wantsRematch ? 'Waiting for your opponent to agree' : asking;
        const duelling = globals.phase === 'playing' ? BEGAN : between;
        const help = duelists.length < 2 ? 'Waiting for an opponent. Press b for a bot' : duelling;
        const sides = duelists.map(({ name, wins, ready }) => `${wins} ${name}${ready ? ' (hand in)' : ''}`);
        return [seat.player ? help : '', '', ...sides, '', ...news].join('\n');
      },
      key(name) {
        const hand = HANDS.find(([letter]) => letter === name.toLowerCase());
        if (hand) seat.send('play', { hand });
        if (name === 'a') seat.send('rematch');
        if (name === 'b') seat.send('callBot');
      },
    };
  },
} satisfies TerminalView<typeof rpsDuel>;
