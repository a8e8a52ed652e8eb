import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { TurnClock } from './turn-clock.js';

test('the time has come when the alarm rings, whatever fraction the clock began at', () => {
  const rang = new Set<number>();
  for (let i = 1; i < 1000; i++) {
    const clock = new ManualClock();
    clock.advance(i * 7.123);
    const turnClock = new TurnClock(clock, 1000, () => rang.add(turnClock.now));
    turnClock.wakeAt(3000);
    clock.advance(2001);
  }
  expect([...rang]).toEqual([3000]);
});
