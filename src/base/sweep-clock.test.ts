import { expect, test, vi } from 'vitest';
import { SteppedClock } from './stepped-clock.js';
import { sweepClock } from './sweep-clock.js';

test('timers fire together at the next sweep, never early, and a sweep that nobody waits for is cancelled', () => {
  const clock = new SteppedClock();
  const timers = vi.spyOn(clock, 'after');
  const sweeping = sweepClock(clock, 10);
  const fired: string[] = [];
  const set = (ms: number) => sweeping.after(ms, () => fired.push(`${ms} at ${clock.now()}`));
  const [, cancel, , , cancelAlone] = [1, 5, 10, 11, 25].map(set);
  sweeping.after(12, () => cancelLater());
  const cancelLater = set(13);
  for (const stop of [cancel, cancel, cancelAlone]) stop();
  expect(timers).toHaveBeenCalledTimes(3);
  set(26);
  clock.advanceTo(100);
  expect(fired).toEqual(['1 at 10', '10 at 10', '11 at 20', '26 at 30']);
});
