import type { WorldChanges } from '../../store/journal/changes.js';
import type { Append } from '../../store/journal/queries.js';
import type { Results } from '../../store/journal/results.js';
import type { PostedLetter } from '../../store/mail/letters.js';
import type { Effect } from '../../world/engine/effect.js';
import { encodeStored, type JournalWrite } from '../../world/journal/records.js';

/** A record on its way from a host to the store. `world` is its id. */
export interface HostWrite extends JournalWrite {
  readonly game: string;
  readonly savedAs?: string;
  readonly fence: number | undefined;
}

const NO_RESULTS: Results = { scores: [], rankings: [], saves: [] };

function postedOf({ letter, world, options, invite, maker, failedWith }: Effect & { kind: 'post' }): PostedLetter {
  const { kind, to } = letter;
  return {
    kind,
    to: world === undefined ? { ...to, invite } : { game: to.game, id: world },
    data: encodeStored(letter),
    options: options && encodeStored(options),
    maker,
    accounts: kind === 'arrival' ? letter.travellers.map(({ person }) => person.account) : undefined,
    failedWith,
  };
}

/** The effects that concern other worlds, kept seats and the level, if there are any. */
function changesOf(effects: readonly Effect[]): WorldChanges | undefined {
  if (effects.every(({ kind }) => kind === 'score' || kind === 'rate' || kind === 'save')) return undefined;
  const since = effects.findLastIndex(({ kind }) => kind === 'seats');
  const seats = effects.flatMap((effect, i): WorldChanges['seats'] => {
    if (effect.kind === 'seats') return i === since ? [...effect.notes] : [];
    return effect.kind === 'seat' && i > since ? [[effect.account, effect.note, effect.noteData]] : [];
  });
  return {
    posted: effects.flatMap((effect) => (effect.kind === 'post' ? postedOf(effect) : [])),
    taken: effects.filter((effect) => effect.kind === 'took'),
    seats: [...new Map(seats.map((seat) => [seat[0], seat])).values()],
    hasAllSeats: since >= 0,
    level: effects.findLast((effect) => effect.kind === 'level')?.level,
  };
}

/** Effects as the store takes them. Of an account's saves, only the last counts. */
export function resultsOf(effects: readonly Effect[]): Results {
  if (!effects.length) return NO_RESULTS;
  const saves = new Map(effects.flatMap((effect) => (effect.kind === 'save' ? [[effect.account, effect.data]] : [])));
  const failedWith = effects.reduce((first, effect) => Math.min(first, effect.failedWith ?? first), Infinity);
  return {
    resentFrom: failedWith === Infinity ? undefined : failedWith,
    scores: effects.filter((effect) => effect.kind === 'score'),
    rankings: effects.flatMap((effect) => (effect.kind === 'rate' ? [effect.places] : [])),
    changes: changesOf(effects),
    saves: Array.from(saves, ([account, data]) => ({ account, data: encodeStored(data) })),
  };
}

export function appendOf(write: HostWrite): Append {
  const { world, fence, game, savedAs, epoch, record, effects, names, ending, rewoundTo, isRoutine } = write;
  const { scores, rankings, saves, changes, resentFrom } = resultsOf(effects);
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
    changes,
    savedAs,
    resentFrom,
    ending: ending && { cause: ending.cause, reason: ending.reason },
    rewoundTo,
    isRoutine,
  };
}
