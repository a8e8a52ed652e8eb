import type { Bot } from 'tickwell';
import { HANDS, type rps } from './game.js';

/** The machine picks at random, so no hand is better than another. */
export function bot(me: Bot<typeof rps>): () => void {
  return () => me.send('play', { hand: me.random.pick(HANDS) });
}
