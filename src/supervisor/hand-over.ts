import type { StoredWorld } from '../world/journal/records.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import { HostLost } from './hosts/host-client.js';
import type { Supervisor } from './supervisor.js';

// A supervisor's part in a world's move between two nodes of a cluster.

/** Loads into every host the code that is served, and these bundles, for worlds that are about to come. */
export async function prepareFor({ pool, games }: Supervisor, bundles: readonly string[]): Promise<void> {
  const all = [...bundles, ...Array.from(games.values(), ({ bundle }) => bundle)];
  await Promise.allSettled(pool.fill().flatMap((host) => all.map((bundle) => pool.load(host, bundle))));
}

/** Forgets a world that goes on elsewhere. To the lobby it ends, but nothing is stored or logged. */
export function giveUp(world: LocalWorldHandle): void {
  if (world.ending) return;
  world.isGivenUp = true;
  world.host?.discard(world.key);
  world.finish({ cause: 'killed', reason: 'The world has moved' });
}

/** Gives a world up with all of it stored, and returns its state. If it cannot be stored, it plays on here. */
export async function handOver(supervisor: Supervisor, world: LocalWorldHandle): Promise<StoredWorld | undefined> {
  const { host } = world;
  if (!host || !world.isRunning) return undefined;
  world.suspend();
  const stored = await host.ask('release', { world: world.key, checkpoint: true }).catch((error) => {
    if (!(error instanceof HostLost)) world.proceed();
  });
  if (!stored || world.host !== host || world.ending) return undefined;
  if (!stored.damaged) giveUp(world);
  else {
    await supervisor
      .restore(world, supervisor.place(world, host), stored)
      .catch((error) => supervisor.setAsideUnlessLost(world, host, error));
  }
  return world.isGivenUp && !stored.damaged ? stored : undefined;
}
