import type { Pause } from '../host/protocol/failures.js';
import { WORLD_GONE } from '../host/protocol/messages.js';
import { encodeStored, type StoredWorld } from '../world/journal/records.js';
import { recover } from '../world/journal/recover.js';
import { explainDifference, replay } from '../world/journal/verify-replay.js';
import type { TestHost } from './test-host.js';

export function requireLive({ world }: TestHost): void {
  if (!world.isLive) throw new Error(`${WORLD_GONE.message}: ${world.ending?.reason}`);
}

export function saveWorld(host: TestHost): Uint8Array {
  requireLive(host);
  return encodeStored(host.world.copy());
}

/** Tries both ways in which a server resumes a world: from its journal after a crash, and from a new snapshot. */
export function recoverWorld(host: TestHost, pause?: Pause): void {
  requireLive(host);
  const { level, records, world } = host;
  const resume = (stored: StoredWorld) => recover(world.game, stored, () => {});
  const crashed = resume({ level, records: records.slice(records.findLastIndex(({ kind }) => kind !== 'steps')) });
  crashed.simulation.dispose();
  if (crashed.warnings.length) throw new Error(`The world would not survive a crash. ${crashed.warnings[0]}`);
  const { simulation } = resume(world.copy());
  host.resume(world, () => world.release({ world: world.key }, () => {}));
  host.restart(simulation, pause);
  // The results that the world has kept are offered again.
  host.clock.advanceTo(host.clock.now());
}

export async function checkDeterminism({ level, records, current: { game } }: TestHost): Promise<void> {
  const result = await replay({ level, records: [...records] }, async () => game);
  if (result.snapshotsAlone) throw new Error('The game keeps no steps to run again: durability.journal is false');
  if (result.outcome === 'threw') throw result.error;
  if (result.outcome === 'differed') throw new Error(explainDifference(result));
}
