import type { Player, TextMode } from 'tickwell';
import { HANDS, type Hand, type rpsDuel } from './game.js';

export const BEGAN = 'The duel is on. Play r, p or s';

/** `rock against paper: 0-1`, with the viewer's side first. */
export function describeRound(
  plays: readonly { player: Player; hand?: Hand; wins: number }[],
  viewer: Player | undefined,
): string {
  const [own, other] = plays[1].player === viewer ? plays.toReversed() : plays;
  return `${own.hand ?? 'nothing'} against ${other.hand ?? 'nothing'}: ${own.wins}-${other.wins}`;
}

export function describeEnd(winner: Player | undefined, forfeit: boolean, viewer: Player | undefined): string {
  if (!winner || !viewer) return 'The duel is over';
  if (winner !== viewer) return 'You lose the duel';
  return forfeit ? 'Your opponent left, so you win the duel' : 'You win the duel';
}

export const text: TextMode<typeof rpsDuel> = {
  open(client) {
    const say = (line: string): void => client.write(`${line}\n`);
    function obey(word: string) {
      const hand = HANDS.find((name) => word === name || word === name[0]);
      if (hand) return client.send('play', { hand });
      if (word === 'again') return client.send('rematch');
      if (word === 'bot') return client.send('callBot');
      return { ok: false, reason: 'Send r, p, s, again or bot' };
    }
    return {
      receive(datagram) {
        const word = datagram.trim().toLowerCase();
        const result = word && obey(word);
        if (result && !result.ok) say(result.reason);
      },
      events: {
        offered({ player }) {
          if (player === client.player) say('Waiting for your opponent to agree');
          else if (client.player) say('Your opponent wants a duel. Send again to agree');
        },
        began: () => say(BEGAN),
        round: ({ plays }) => say(describeRound(plays, client.player)),
        over: ({ winner, forfeit }) => say(describeEnd(winner, forfeit, client.player)),
      },
    };
  },
};
