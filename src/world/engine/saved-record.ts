import { isObject, type Payload, sameValue } from '../../game/schema/values.js';
import type { Seated } from './roster.js';

// An account's saved data is stored as an object of its fields. These two keys are the engine's own.

/** The `version` of the game that the record is for. It is left out when that is 1. */
export const VERSION_KEY = 'tickwell version';
/** By field, the values that did not fit, each with the value that the player was given in its place. */
export const UNFIT_KEY = 'tickwell unfit';

/**
 * A value, with the fields that `kept` has and it lacks, at any depth. An item of a list gets those of an item that it
 * equals or, with `byPlace`, of the one in its place.
 */
export function withKept(kept: unknown, value: unknown, byPlace = false): unknown {
  if (kept instanceof Map && value instanceof Map)
    return new Map(Array.from(value, ([key, item]) => [key, withKept(kept.get(key), item, byPlace)]));
  if (Array.isArray(kept) && Array.isArray(value)) {
    const left = [...kept];
    return value.map((item, i) => {
      if (byPlace || typeof item !== 'object') return withKept(kept[i], item, true);
      const place = left.findIndex((other) => sameValue(item, other));
      return place < 0 ? item : withKept(left.splice(place, 1)[0], item, true);
    });
  }
  if (!isObject(kept) || !isObject(value)) return value;
  const fields = Object.entries(value).map(([name, item]) => [name, withKept(kept[name], item, byPlace)]);
  return { ...kept, ...Object.fromEntries(fields) };
}

/** What is stored for a player of a game with this version. A record whose upgrade failed keeps its own. */
export function recordOf({ saved, kept }: Pick<Seated, 'saved' | 'kept'>, version: number): Payload {
  const record = withKept(kept, saved) as Payload;
  return version === 1 ? record : { [VERSION_KEY]: version, ...record };
}
