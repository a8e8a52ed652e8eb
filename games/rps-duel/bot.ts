import type { Bot } from 'tickwell';
import { HANDS, type rpsDuel } from './game.js';

/** Plays at random, which nobody can outwit, and is always up for a rematch. */
export function bot(me: Bot<typeof rpsDuel>): () => void {
  return () => {
    const { globals, duelists } = me.state;
    const [own] = me.mine.duelists;
    if (globals.phase === 'playing' && !own.ready) me.send('play', { hand: me.random.pick(HANDS) });
    if (globals.phase !== 'playing' && duelists.length === 2 && !own.wantsRematch) me.send('rematch');
  };
}
