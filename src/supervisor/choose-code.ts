import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import { StoreUnavailable } from '../store/store.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import { atNewestPatch } from '../world/journal/patches.js';
import type { StoredWorld } from '../world/journal/records.js';
import type { BundleStore } from './bundle-store.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import { HostLost } from './hosts/host-client.js';
import type { HostPool, PooledHost } from './hosts/host-pool.js';

interface CodeSource {
  readonly pool: HostPool;
  readonly games: ReadonlyMap<string, GameFacts>;
  readonly deps: { readonly bundleStore: BundleStore; readonly log: Log };
}

/** The code with which a world is restored, loaded in its host. */
export interface ChosenCode {
  readonly stored: StoredWorld;
  /** What runs the journal, and what the world then moves to. */
  readonly written: GameFacts;
  readonly next: GameFacts;
  /** Whether `next` is what the world had before its last upgrade. */
  readonly goesBack: boolean;
}

const isPassing = (error: unknown): boolean => error instanceof HostLost || error instanceof StoreUnavailable;

/**
 * Loads the code that wrote a world. That can fail for good, as when it reads a file that a deploy has removed. The
 * game's current code then takes over from the snapshot, since no other rules may run the steps after it.
 */
async function loadWritten(
  { pool, games, deps }: CodeSource,
  world: LocalWorldHandle,
  host: PooledHost,
  stored: StoredWorld,
): Promise<Pick<ChosenCode, 'stored' | 'written'>> {
  const [snapshot] = stored.records;
  try {
    return { written: await pool.load(host, snapshot.bundle), stored };
  } catch (error) {
    const bundle = games.get(world.facts.schema.id)?.bundle;
    if (isPassing(error) || !bundle || bundle === snapshot.bundle || bundle === world.condition.unfitFor) throw error;
    const { state, steps } = atNewestPatch(stored.records);
    const loss = steps.length ? ', and loses the play since' : '';
    deps.log.warn(
      `${world.name}: Its old code no longer loads (${messageOf(error)}). It is upgraded from its snapshot${loss}`,
    );
    const records = state.map((record) => ({ ...record, bundle }));
    const damaged = stored.damaged || steps.length > 0;
    return { written: await pool.load(host, bundle), stored: { ...stored, records, damaged, orphaned: true } };
  }
}

/** A world moves to its game's current code if it may. If it has paused soon after doing that, it goes back. */
export async function chooseCode(
  source: CodeSource,
  world: LocalWorldHandle,
  host: PooledHost,
  given: StoredWorld,
): Promise<ChosenCode> {
  const { pool, deps } = source;
  const { written, stored } = await loadWritten(source, world, host, given);
  const { bundle } = source.games.get(written.schema.id) ?? written;
  const { pause, previous, unfitFor } = world.condition;
  // A reload has just loaded its code. Only a world that comes from another node may have newer code than this one.
  const isNewer =
    bundle !== written.bundle && (world.hasRun || (await deps.bundleStore.supersedes(bundle, written.bundle)));
  if (isNewer && bundle !== unfitFor) return { stored, written, next: await pool.load(host, bundle), goesBack: false };
  if (!pause || !previous) return { stored, written, next: written, goesBack: false };
  const next = await pool.load(host, previous[0]).catch((error) => {
    if (isPassing(error)) throw error;
    deps.log.warn(`${world.name}: It cannot go back to its old code, which no longer loads: ${messageOf(error)}`);
    return written;
  });
  return { stored, written, next, goesBack: true };
}
