import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../test/support/in-memory/manual-clock.js';
import { every } from './clock.js';

test('a repeating timer goes on after its action has thrown', () => {
  const clock = new ManualClock();
  const action = vi.fn().mockImplementationOnce(() => {
    throw new Error('A slip');
  });
  every(clock, 10, action);
  expect(() => clock.advance(10)).toThrow('A slip');
  clock.advance(30);
  expect(action).toHaveBeenCalledTimes(4);
});
