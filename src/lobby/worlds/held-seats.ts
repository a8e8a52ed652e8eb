import type { Schema } from '../../game/schema/schema.js';
import type { Match } from '../../wire/messages/lobby.js';
import type { WorldFinder } from '../lasting/world-finder.js';
import { optionFilterOf } from '../matchmaking/option-filter.js';
import type { PlayParams, WorldEntry, Worlds } from './worlds.js';

export const matchIn = (entry: WorldEntry): Match => ({ world: entry.describe().id, invite: entry.config.invite });

/** Whether a seat waits for the account, with no session in it. */
const awaits = (entry: WorldEntry, account: number): boolean =>
  entry.holds(account) || (entry.knows(account) && !entry.seats(account));

/** The worlds in which an account has a seat: first those with no session in it, and the newest first among equals. */
export function worldsWithSeat(worlds: Worlds, account: number): WorldEntry[] {
  const newestFirst = worlds.knowing(account).reverse();
  return newestFirst.sort((a, b) => Number(awaits(b, account)) - Number(awaits(a, account)));
}

/** The world that a command's `resume` leads back to. `private: false` rules out private worlds. */
export async function worldToResume(
  { worlds, finder }: { worlds: Worlds; finder: WorldFinder },
  account: number,
  schema: Schema,
  { resume, options, filter, private: isPrivate }: PlayParams,
): Promise<WorldEntry | undefined> {
  if (!resume) return undefined;
  const { fits } = optionFilterOf(schema, options, filter);
  // A second tab takes the game over, unless it asks for a private world of its own.
  const takesOver = resume !== true && !isPrivate;
  const named = resume !== true && resume !== 'any' ? await finder.find(resume, account) : undefined;
  // Friends may have the invite of a private world, so its host goes back there even after the hold has run out.
  const isHosted = isPrivate && named?.config.kind === 'private' && named.config.owner === account;
  if (named?.game === schema.id && (named.knows(account) || isHosted)) return named;
  // An account may keep many seats, and asks for a new game with all of them held.
  if (schema.seats.keep) return undefined;
  return worldsWithSeat(worlds, account).find(
    (entry) =>
      entry.game === schema.id &&
      (takesOver || awaits(entry, account)) &&
      (isPrivate === undefined || isPrivate === (entry.config.kind === 'private')) &&
      fits(entry.describe().options),
  );
}
