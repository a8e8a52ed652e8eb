import type { Bot } from 'tickwell';
import { worthOf } from './cards.js';
import type { thirtyOne } from './game.js';

const PLACES = [0, 1, 2];

/** Takes whatever improves its hand most, and knocks once the hand is as good as its nerve asks for. */
export function bot(me: Bot<typeof thirtyOne>): () => void {
  const goodEnough = me.random.int(25, 28);
  return () => {
    const { turn, open, knocked } = me.state.globals;
    if (turn !== me.player) return;
    const [{ cards = [] }] = me.mine.seats;
    const worth = worthOf(cards);
    const [best] = PLACES.flatMap((give) =>
      PLACES.map((take) => ({ give, take, worth: worthOf(cards.with(give, open[take])) })),
    ).sort((one, other) => other.worth - one.worth);

    if (worthOf(open) > Math.max(worth, best.worth)) me.send('swapAll');
    else if (best.worth > worth) me.send('swap', { give: best.give, take: best.take });
    else me.send(worth >= goodEnough && !knocked ? 'knock' : 'pass');
  };
}
