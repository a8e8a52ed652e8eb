import { encodeStored } from '../host/journal-format.js';
import type { Effect } from '../host/step.js';
import type { Results } from '../store/journal-queries.js';

/** Scores and saves as the store takes them. Of an account's saves, only the last counts. */
export function resultsOf(effects: readonly Effect[]): Results {
  const saves = new Map(effects.flatMap((effect) => (effect.kind === 'save' ? [[effect.account, effect.data]] : [])));
  return {
    scores: effects.filter((effect) => effect.kind === 'score'),
    saves: Array.from(saves, ([account, data]) => ({ account, data: encodeStored(data) })),
  };
}
