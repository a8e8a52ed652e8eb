import type { State } from 'tickwell';
import { STAKE, type thirtyOne } from './game.js';

type Table = State<typeof thirtyOne>;

/** What lies before a player. `chips` is the bank's figure, and the bank hears of a round only when it is over. */
export function chipsBefore(
  { chips, dealtIn, won }: Table['seats'][number],
  { phase, bank }: Table['globals'],
): number | undefined {
  const isUnpaid = dealtIn && (phase === 'playing' || bank !== 'settled');
  return chips !== undefined && isUnpaid ? chips - STAKE + won : chips;
}
