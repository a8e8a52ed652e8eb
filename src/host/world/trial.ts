import { every } from '../../base/clock.js';
import { silently } from '../../base/silently.js';
import { SteppedClock } from '../../base/stepped-clock.js';
import { SPECTATORS } from '../../wire/frames/world-frame.js';
import type { Simulation } from '../../world/engine/simulation.js';
import type { GameFailure } from '../protocol/failures.js';
import { HostedWorld, type WorldHost } from './hosted-world.js';

/** How much play a trial has. Bots take their seats after a second, and then think. */
const TRIAL_MS = 1500;

const nothing = (): void => {};

interface TrialSettings {
  readonly level: Uint8Array;
  readonly maxRows: number | undefined;
  /** The game's `start` has yet to run. */
  readonly isNew: boolean;
  working(): void;
}

/**
 * Runs the ticks, timers, bots and views of a world's copy at full speed, and disposes of it. Nothing of it is stored,
 * shown or printed, and it calls no service. Its bots always draw the same numbers, so two trials can be compared.
 */
export function tryOut(simulation: Simulation, { level, maxRows, isNew, working }: TrialSettings): GameFailure[] {
  const clock = new SteppedClock();
  const failures: GameFailure[] = [];
  let seeds = 0;
  const host: WorldHost = {
    clock,
    maxRows,
    newSeed: () => new Uint8Array(32).fill(++seeds),
    report: (report) => report.type === 'failed' && failures.push(...report.failures),
    frame: nothing,
    write: nothing,
    call: nothing,
    forget: nothing,
    schedule: (world, tickMs) => every(clock, tickMs, () => host.resume(world, () => world.tick())),
    resume(world, action) {
      working();
      try {
        action();
        world.finishBatch();
      } catch (error) {
        world.fail(error);
      }
    },
  };
  silently(() => {
    const world = new HostedWorld(simulation, { key: 0, epoch: 0, nextSeq: 1, kept: false, level }, host);
    host.resume(world, () => {
      if (isNew) world.run({ kind: 'start' });
      if (world.isLive) world.frameBuilder.viewer(SPECTATORS);
    });
    clock.advanceTo(Math.max(TRIAL_MS, 2 * (world.game.schema.tickMs ?? 0)));
    if (world.isLive) host.resume(world, () => world.copy());
    world.discard();
  });
  return failures;
}
