import type { Clock } from '../../base/clock.js';
import type { Step } from '../../world/engine/step.js';
import type { WorldState } from '../../world/engine/world-state.js';

/** How far `world.now` may stray from the machine's clock before a step sets it right. */
export const MAX_DRIFT_MS = 50;

/**
 * `world.now` runs with the world's time, and so needs a step only after that has stood still or fallen behind. This
 * gives the step, if one is needed when the world's time is `time`, or if a timer of the calendar is overdue.
 */
export function clockStep(data: WorldState, clock: Clock, time: number): Step | undefined {
  const drift = clock.date() - (time + data.calendar.offset);
  if (Math.abs(drift) <= MAX_DRIFT_MS && data.timers.nextDate > data.now) return undefined;
  return { kind: 'clock', now: clock.date() - (time - data.time) };
}

/** The world's time at which its next timer of either kind is due. */
export function nextTimerAt({ timers, calendar, time }: WorldState): number {
  return Math.min(timers.nextDue, Math.max(time + 1, timers.nextDate - calendar.offset));
}
