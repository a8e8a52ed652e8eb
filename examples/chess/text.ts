import { Chess } from 'chess.js';
import type { TextMode } from 'tickwell';
import type { chess } from './game.js';
import { inputOf, turnOf } from './position.js';
import { COLOR_NAMES, describeResult } from './wording.js';

const WORDS = { resign: 'resign', draw: 'offerDraw', decline: 'declineDraw', bot: 'callBot' } as const;
const HELP = 'Send a legal move, such as e4, Nf3 or e7e8q, or one of: resign, draw, decline, bot';

export const text: TextMode<typeof chess> = {
  open(client) {
    let shown = '';

    function picture(): string {
      const { globals, sides } = client.view();
      if (globals.phase === 'waiting') return 'Waiting for an opponent. Send bot to play the computer\n';
      const own = sides.find(({ player }) => player && player === client.player)?.color;
      const turn = turnOf(globals.fen);
      const offer = globals.drawOfferedBy ? `. ${COLOR_NAMES[globals.drawOfferedBy]} offers a draw` : '';
      const toMove = `${COLOR_NAMES[turn]} to move${turn === own ? ': you' : ''}${offer}`;
      return `${new Chess(globals.fen).ascii()}\n${globals.result ? describeResult(globals.result, own) : toMove}\n`;
    }

    function update(): void {
      const now = picture();
      if (now !== shown) client.write(now);
      shown = now;
    }

    function obey(word: string): ReturnType<typeof client.send> {
      const [, input] = Object.entries(WORDS).find(([known]) => known === word) ?? [];
      if (input) return client.send(input);
      const move = new Chess(client.view().globals.fen)
        .moves({ verbose: true })
        .find(({ san, lan }) => [san, san.replace(/[+#]$/, ''), lan].includes(word));
      return move ? client.send('move', inputOf(move)) : { ok: false, reason: HELP };
    }

    return {
      update,
      receive(datagram) {
        const word = datagram.trim();
        if (!word) return client.write(picture());
        const result = obey(word);
        if (!result.ok) client.write(`${result.reason}\n`);
      },
    };
  },
};
