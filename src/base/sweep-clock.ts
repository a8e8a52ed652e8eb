import type { Clock } from './clock.js';

/**
 * A clock whose timers fire together, at the next multiple of `sweepMs`. Thousands of links then share a few of the
 * system's timers, and set theirs at the cost of a push.
 */
export function sweepClock(clock: Clock, sweepMs: number): Clock {
  const sweeps = new Map<number, { actions: ((() => void) | undefined)[]; left: number; cancel(): void }>();
  const run = (number: number): void => {
    const { actions = [] } = sweeps.get(number) ?? {};
    sweeps.delete(number);
    for (const action of actions) action?.();
  };
  return {
    now: () => clock.now(),
    date: () => clock.date(),
    after(ms, action) {
      const now = clock.now();
      const number = Math.ceil((now + Math.max(0, ms)) / sweepMs);
      const sweep = sweeps.get(number) ?? {
        actions: [],
        left: 0,
        cancel: clock.after(number * sweepMs - now, () => run(number)),
      };
      if (!sweep.left++) sweeps.set(number, sweep);
      const place = sweep.actions.push(action) - 1;
      return () => {
        if (!sweep.actions[place]) return;
        sweep.actions[place] = undefined;
        if (--sweep.left || sweeps.get(number) !== sweep) return;
        sweep.cancel();
        sweeps.delete(number);
      };
    },
  };
}
