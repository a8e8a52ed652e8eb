import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import type { StoredWorld } from '../world/journal/records.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import { HostLost } from './hosts/host-client.js';
import type { PooledHost } from './hosts/host-pool.js';

// Only a lasting world gets a new level. Any other game's `load` may well make a different one each time.

export const takesNewLevels = ({ schema }: GameFacts): boolean => !!schema.lasting && !!schema.level;

/** What this code's `load` makes for a world, if that is not the level that it has. */
export async function changedLevel(
  host: PooledHost,
  { bundle }: GameFacts,
  stored: StoredWorld,
): Promise<Uint8Array | undefined> {
  const level = await host.ask('levelFor', { bundle, record: stored.records[0] });
  return Buffer.compare(level, stored.level) ? level : undefined;
}

/** The level that a world moves to as it is restored with this code, if any. A reload has made and tried it already. */
export async function levelToTake(
  world: LocalWorldHandle,
  host: PooledHost,
  next: GameFacts,
  stored: StoredWorld,
  log: Log,
): Promise<Uint8Array | undefined> {
  const { nextLevel, hasRun, condition } = world;
  world.nextLevel = undefined;
  if (!takesNewLevels(next) || condition.pause?.caution) return undefined;
  if (hasRun) return nextLevel;
  return changedLevel(host, next, stored).catch((error) => {
    if (error instanceof HostLost) throw error;
    log.warn(`${world.name}: It keeps its level, since outside.load failed: ${messageOf(error)}`);
    return undefined;
  });
}
