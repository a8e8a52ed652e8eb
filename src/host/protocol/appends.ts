import type { Append } from '../../store/journal/queries.js';
import type { Results } from '../../store/journal/results.js';
import type { Effect } from '../../world/engine/step.js';
import { encodeStored, type JournalWrite } from '../../world/journal/records.js';

/** A record on its way from a host to the store. `world` is its id. */
export interface HostWrite extends JournalWrite {
  readonly game: string;
  readonly fence: number | undefined;
}

const NO_RESULTS: Results = { scores: [], rankings: [], saves: [] };

/** Scores, ratings and saves as the store takes them. Of an account's saves, only the last counts. */
export function resultsOf(effects: readonly Effect[]): Results {
  if (!effects.length) return NO_RESULTS;
  const saves = new Map(effects.flatMap((effect) => (effect.kind === 'save' ? [[effect.account, effect.data]] : [])));
  const failedWith = effects.reduce((first, effect) => Math.min(first, effect.failedWith ?? first), Infinity);
  return {
    resentFrom: failedWith === Infinity ? undefined : failedWith,
    scores: effects.filter((effect) => effect.kind === 'score'),
    rankings: effects.flatMap((effect) => (effect.kind === 'rate' ? [effect.places] : [])),
    saves: Array.from(saves, ([account, data]) => ({ account, data: encodeStored(data) })),
  };
}

export function appendOf(write: HostWrite): Append {
  const { world, fence, game, epoch, record, effects, names, ending, rewoundTo, isRoutine } = write;
  const { scores, rankings, saves, resentFrom } = resultsOf(effects);
  return {
    world,
    fence,
    game,
    epoch,
    record,
    names,
    scores,
    rankings,
    saves,
    resentFrom,
    ending: ending && { cause: ending.cause, reason: ending.reason },
    rewoundTo,
    isRoutine,
  };
}
