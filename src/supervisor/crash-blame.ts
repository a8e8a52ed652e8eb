import type { HostLimits } from '../host/protocol/watchdog.js';
import type { Ending } from '../world/journal/records.js';
import type { Death } from './hosts/host-process.js';

/** Crashes further apart than this are counted afresh. */
export const CRASH_MEMORY_MS = 60_000;
/** A world that takes a host of its own down this often is to blame. */
const MAX_CRASHES_ALONE = 3;
/** No world goes through more crashes than this, should there be no hosts left to tell worlds apart. */
const MAX_CRASHES = 20;

export interface Suspect {
  readonly key: number;
  /** Counting this crash. */
  readonly crashes: number;
  /** Whether the world was still being brought back. */
  readonly recovering: boolean;
}

export interface Blame<World> {
  /** Each with how it ends, unless it can be paused. */
  readonly blamed: { readonly world: World; readonly ending: Ending }[];
  /** The worlds that go back among the others. */
  readonly cleared: World[];
  /** Groups that each get a host to themselves. */
  readonly apart: World[][];
  /** The world that is sent its last inputs again, to see whether it fails alone. */
  readonly retried?: World;
}

/**
 * Decides what becomes of the worlds of a dead host. A world that was stuck is to blame for certain. Memory runs out
 * in whichever world allocates next, so there the worlds are split, again and again, until one fails alone.
 */
export function blameFor<World extends Suspect>(
  worlds: readonly World[],
  death: Death,
  hostWasSolitary: boolean,
  limits: HostLimits,
): Blame<World> {
  const suspect = worlds.find(({ key }) => key === death.suspect);
  const others = worlds.filter((world) => world !== suspect);
  const end = (world: World, cause: Ending['cause'], reason: string): Blame<World> => ({
    blamed: [
      {
        world,
        ending: world.recovering
          ? { cause: 'set-aside', reason: `${reason}, while it was being recovered` }
          : { cause, reason },
      },
    ],
    cleared: worlds.filter((other) => other !== world),
    apart: [],
  });
  if (death.cause === 'stuck' && suspect) {
    return end(suspect, 'stuck', `The game ran for more than ${limits.stuckMs / 1000} s without finishing a step`);
  }
  const [first] = worlds;
  const alone = worlds.length === 1 && hostWasSolitary;
  if (alone && death.cause === 'memory')
    return end(first, 'memory', `The game used more than ${limits.memoryMb} MB of memory`);
  const hopeless = worlds.find(({ crashes }) => crashes >= (alone ? MAX_CRASHES_ALONE : MAX_CRASHES));
  if (hopeless) return end(hopeless, 'set-aside', 'The game crashed its process again and again');

  const retried = suspect ?? (worlds.length === 1 && death.cause === 'memory' ? first : undefined);
  const rest = others.filter((world) => world !== retried);
  const mustSplit = rest.some(({ crashes }) => crashes > 1) || (death.cause === 'memory' && !retried);
  const half = Math.ceil(rest.length / 2);
  const apart = [retried ? [retried] : [], ...(mustSplit ? [rest.slice(0, half), rest.slice(half)] : [])];
  return { blamed: [], cleared: mustSplit ? [] : rest, apart: apart.filter((group) => group.length), retried };
}
