import { HostLost } from './host-link.js';
import type { RemoteWorld } from './remote-world.js';
import type { Supervisor } from './supervisor.js';

// A supervisor's part in a world's move between two nodes of a cluster.

/** Loads into every host the code that is served, and these bundles, for worlds that are about to come. */
export async function prepareFor({ pool, games }: Supervisor, bundles: readonly string[]): Promise<void> {
  const all = [...bundles, ...Array.from(games.values(), ({ bundle }) => bundle)];
  await Promise.allSettled(pool.fill().flatMap((host) => all.map((bundle) => pool.load(host, bundle))));
}

/** Forgets a world that goes on elsewhere. To the lobby it ends, but nothing is stored or logged. */
export function giveUp(world: RemoteWorld): void {
  if (world.ending) return;
  world.isGivenUp = true;
  world.host?.send({ type: 'discard', world: world.key });
  world.finish({ cause: 'killed', reason: 'The world has moved' });
}

/** Gives a world up with all of it stored. If it cannot be stored, it plays on here, and the result is false. */
export async function handOver(supervisor: Supervisor, world: RemoteWorld): Promise<boolean> {
  const { host } = world;
  if (!host || !world.isRunning) return false;
  world.suspend();
  const stored = await host.ask('release', { world: world.key, checkpoint: true }).catch((error) => {
    if (!(error instanceof HostLost)) world.proceed();
  });
  if (!stored || world.host !== host || world.ending) return false;
  if (!stored.damaged) giveUp(world);
  else {
    await supervisor
      .restore(world, supervisor.place(world, host), stored, stored.records[0].seq + 1)
      .catch((error) => supervisor.setAsideUnlessLost(world, host, error));
  }
  return world.isGivenUp;
}
