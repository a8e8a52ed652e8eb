import type { Clock } from '../base/clock.js';
import type { Log } from '../base/log.js';
import type { Command } from '../host/protocol/messages.js';
import type { HostLimits } from '../host/protocol/watchdog.js';
import type { Ending } from '../world/journal/records.js';
import type { Conditions } from './conditions.js';
import { blameFor, CRASH_MEMORY_MS } from './crash-blame.js';
import type { FailureLog } from './failure-log.js';
import type { LocalWorldHandle } from './handles/local-world-handle.js';
import type { HostPool, PooledHost } from './hosts/host-pool.js';
import type { Death } from './hosts/host-process.js';

/** A world that takes its host down even with this much caution is set aside. */
export const MOST_CAUTION = 2;

/** Gives the commands that a world is sent again once it is back. */
export type Retry = () => Command[];

/** What the aftermath of a crash needs of the supervisor. */
export interface CrashParent {
  readonly deps: { readonly clock: Clock; readonly log: Log; readonly limits: HostLimits };
  readonly pool: HostPool;
  readonly conditions: Conditions;
  readonly failures: FailureLog;
  readonly closing: boolean;
  place(world: LocalWorldHandle, host: PooledHost): PooledHost;
  recover(world: LocalWorldHandle, host: PooledHost, retry: Retry | undefined): Promise<void>;
  end(world: LocalWorldHandle, ending: Ending): void;
}

/** Pauses the world that is to blame, or pauses it more cautiously. Returns false if it has to end. */
function pause(
  { conditions, failures }: CrashParent,
  world: LocalWorldHandle,
  ending: Ending,
  wasRunning: boolean,
): boolean {
  const { id, facts, condition, hasRun, epoch } = world;
  const before = condition.pause;
  const caution = before ? (before.caution ?? 0) + 1 : wasRunning ? 0 : 1;
  const canPause = id !== undefined && (hasRun || epoch > 0) && !facts.endsOnError && caution <= MOST_CAUTION;
  const { cause, reason, detail: stack = '' } = ending;
  const outcome = canPause ? 'paused' : 'ended';
  if (!before) failures.add(world, [{ key: cause, rule: 'A step', outcome, message: reason, stack, count: 1 }]);
  if (!canPause) return false;
  conditions.change(world, { pause: { ending: { cause, reason }, ...before, caution } });
  world.crashes = { count: 0, at: -Infinity };
  return true;
}

/** Brings back the worlds of a host that has died. One that is to blame comes back paused. */
export function settleCrash(parent: CrashParent, host: PooledHost, death: Death): void {
  const { pool, conditions } = parent;
  const { clock, log, limits } = parent.deps;
  const worlds = [...host.worlds.values()];
  const isExplained = death.cause === 'stuck' && host.worlds.has(death.suspect);
  const suspects = worlds.map((world) => {
    const count = clock.now() - world.crashes.at < CRASH_MEMORY_MS ? world.crashes.count + 1 : 1;
    if (!isExplained) world.crashes = { count, at: clock.now() };
    return { world, key: world.key, crashes: count, recovering: !world.isRunning && world.epoch > 0 };
  });
  for (const world of worlds) world.suspend();
  if (parent.closing || !worlds.length) return;
  const what = { stuck: 'was stuck', memory: 'ran out of memory', died: `died (${death.detail})` }[death.cause];
  log.error(`A host with ${worlds.length} ${worlds.length === 1 ? 'world' : 'worlds'} ${what}`);

  const { blamed, cleared, apart, retried } = blameFor(suspects, death, pool.isSolitary(host), limits);
  const bringBack = (world: LocalWorldHandle, pick: () => PooledHost): void => {
    if (world.id === undefined) return parent.end(world, { cause: 'killed', reason: `The game's process ${what}` });
    // It is worked out once the world runs again, by when the socket workers have said what they had sent.
    const retry = world === retried?.world ? () => host.unjournalled(world.key, world.id as number) : undefined;
    void parent.recover(world, parent.place(world, pick()), retry);
  };
  for (const { world: suspect, ending: verdict } of blamed) {
    const { world, recovering } = suspect;
    const ending = { ...verdict, detail: death.stack && `${verdict.reason}\n${death.stack}` };
    if (world.upgradingTo) {
      log.warn(`${world.name}: It stays on its old code, since the game's process ${what} in the upgrade`);
      conditions.change(world, { unfitFor: world.upgradingTo, previous: undefined });
      bringBack(world, () => pool.pick());
    } else if (pause(parent, world, ending, !recovering))
      bringBack(world, () => (death.cause === 'stuck' && !recovering ? pool.pick() : pool.pickApart()));
    else parent.end(world, ending);
  }
  for (const { world } of cleared) bringBack(world, () => pool.pick());
  for (const group of apart) {
    let own: PooledHost | undefined;
    for (const { world } of group) bringBack(world, () => (own ??= pool.pickApart()));
  }
}
