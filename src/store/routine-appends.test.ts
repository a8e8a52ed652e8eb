import { expect, onTestFinished, test, vi } from 'vitest';
import { record } from '../../test/store/writes.js';
import { HOLD_MS, holdingRoutineAppends } from './routine-appends.js';

test('routine records wait to share a commit, until their time is up or another query comes', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const groups: number[][] = [];
  const backend = holdingRoutineAppends({ ask: (queries) => groups.push(queries.map(({ id }) => id)) });
  const append = (id: number, ...records) => backend.ask([{ id, name: 'append', args: [records] }]);
  const routine = record(1, 2, 'steps', { isRoutine: true });
  append(1, routine);
  vi.advanceTimersByTime(HOLD_MS - 1);
  append(2, routine, record(1, 3, 'checkpoint'));
  expect(groups).toEqual([]);
  vi.advanceTimersByTime(1);
  append(3, routine);
  append(4, routine, record(2, 3, 'checkpoint'));
  append(5, routine);
  backend.ask([{ id: 6, name: 'caughtUp', args: [] }]);
  expect(groups).toEqual([
    [1, 2],
    [3, 4],
    [5, 6],
  ]);
});
