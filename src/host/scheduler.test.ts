import { expect, test } from 'vitest';
import { ManualClock } from '../../test/support/in-memory/manual-clock.js';
import { MAX_CATCH_UP, Scheduler } from './scheduler.js';

function counting(clock) {
  const batches = [];
  return { batches, scheduler: new Scheduler(clock, (items) => void batches.push([...items])) };
}

test('ticks track the clock however late each timer fires', () => {
  const clock = new ManualClock();
  const { batches, scheduler } = counting({
    now: () => clock.now(),
    after: (ms, action) => clock.after(ms + 7, action),
  });
  scheduler.add('world', 40);
  clock.advance(10_010);
  expect(batches).toHaveLength(250);
});

test('a short stall is caught up, and a long one only in part', () => {
  const clock = new ManualClock();
  const { batches, scheduler } = counting(clock);
  scheduler.add('world', 40);
  clock.stall(130);
  clock.advance(0);
  expect(batches.splice(0)).toHaveLength(3);
  clock.stall(60_000);
  clock.advance(0);
  expect(batches.splice(0)).toHaveLength(MAX_CATCH_UP);
  clock.advance(400);
  expect(batches).toHaveLength(10);
});

test('many worlds share a few phases, and each ticks once a period until it is stopped', () => {
  const clock = new ManualClock();
  const { batches, scheduler } = counting(clock);
  const stops = Array.from({ length: 1000 }, (_, world) => scheduler.add(world, 40));
  clock.advance(79);
  expect(batches.map(({ length }) => length)).toEqual([250, 250, 250, 250]);
  expect(new Set(batches.splice(0).flat()).size).toBe(1000);
  for (const stop of stops) stop();
  clock.advance(1000);
  expect(batches).toEqual([]);
});

test('a phase ticks on after a tick has thrown, and can still be stopped', () => {
  const clock = new ManualClock();
  let ticks = 0;
  const scheduler = new Scheduler(clock, () => {
    if (++ticks === 1) throw new Error('A slip');
  });
  const stop = scheduler.add('world', 40);
  expect(() => clock.advance(40)).toThrow('A slip');
  clock.advance(400);
  expect(ticks).toBe(11);
  stop();
  expect(clock.pending).toBe(0);
});
