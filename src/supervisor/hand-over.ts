import { delay } from '../base/clock.js';
import type { Bedtime } from '../store/queries/sleepers.js';
import type { StoredWorld } from '../world/journal/records.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import { HostLost } from './hosts/host-client.js';
import type { Supervisor } from './supervisor.js';

// A supervisor's part in a world's move between two nodes of a cluster, and in its going to sleep.

const RETRY_MS = 500;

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

/**
 * Stops a world with the request that `release` makes, and returns the answer. If the world cannot be stored, or refuses,
 * it plays on here.
 */
async function stop<Answer extends { readonly stored: StoredWorld }>(
  supervisor: Supervisor,
  world: LocalWorldHandle,
  release: (host: NonNullable<LocalWorldHandle['host']>) => Promise<Answer>,
): Promise<Answer | undefined> {
  const { host } = world;
  if (!host || !world.isRunning) return undefined;
  world.suspend();
  const answer = await release(host).catch((error) => {
    if (!(error instanceof HostLost)) world.proceed();
  });
  if (!answer || world.host !== host || world.ending) return undefined;
  if (!answer.stored.damaged) return answer;
  await supervisor
    .restore(world, supervisor.place(world, host), answer.stored)
    .catch((error) => supervisor.setAsideUnlessLost(world, host, error));
  return undefined;
}

/** Gives a world up with all of it stored, and returns its state. */
export async function handOver(supervisor: Supervisor, world: LocalWorldHandle): Promise<StoredWorld | undefined> {
  const answer = await stop(supervisor, world, async (host) => ({
    stored: await host.ask('release', { world: world.key, checkpoint: true }),
  }));
  if (answer) giveUp(world);
  return answer?.stored;
}

/** Stores a world as asleep and forgets it, unless it has work to do within `withinMs`. Returns when its calendar needs it. */
export async function putToSleep(
  supervisor: Supervisor,
  world: LocalWorldHandle,
  withinMs: number,
  describe: () => Omit<Bedtime, 'wakeAt'>,
): Promise<number | undefined> {
  const { store, clock } = supervisor.deps;
  const answer = await stop(supervisor, world, (host) => host.ask('sleep', { world: world.key, withinMs }));
  if (!answer) return undefined;
  // It is in no host now, so no host's death may bring it back.
  world.host?.worlds.delete(world.key);
  const bedtime = { ...describe(), wakeAt: answer.wakeAt };
  const isStored = (): Promise<boolean> =>
    store.query('sleepWorld', { world: world.id as number, fence: world.fence }, bedtime).then(
      () => true,
      () => false,
    );
  while (!world.ending && !supervisor.closing && !(await isStored())) await delay(clock, RETRY_MS);
  world.isAsleep = !world.ending;
  giveUp(world);
  return answer.wakeAt;
}
