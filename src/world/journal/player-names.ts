import { newcomersIn, type PlayerName, type Step } from '../engine/step.js';
import { isPatch } from './patches.js';
import { JournalError } from './record-checks.js';
import { decodeSnapshot, decodeStored, type JournalRecord } from './records.js';

/** Leaves out bots, and others who have no account. */
export function namesOf(people: Iterable<PlayerName>): PlayerName[] {
  return [...people].filter(({ account }) => account > 0).map(({ account, name }) => ({ account, name }));
}

function* peopleIn([snapshot, ...rest]: readonly JournalRecord[]): Generator<PlayerName> {
  const { players, lastPlayer } = decodeSnapshot(snapshot).state;
  yield* players;
  const accounts = new Map<number, number>(players.map(({ player, account }) => [player, account]));
  let joined = lastPlayer;
  for (const { data } of rest.filter((record) => !isPatch(record))) {
    // Hashes, ticks and inputs are stored as numbers and lists, which have no `kind`.
    for (const step of decodeStored<Step[]>(data)) {
      if (step.kind === 'rename') yield { account: accounts.get(step.player) ?? 0, name: step.name };
      for (const { person } of newcomersIn(step)) {
        accounts.set(++joined, person.account);
        yield person;
      }
    }
  }
}

/** The names in a snapshot and the steps behind it. This needs none of the game's code. */
export function namesIn(records: readonly JournalRecord[]): PlayerName[] {
  try {
    return namesOf(peopleIn(records));
  } catch (error) {
    // Records that cannot be read are never shown, and must not keep the rest of their world from being.
    if (error instanceof JournalError) return [];
    throw error;
  }
}
