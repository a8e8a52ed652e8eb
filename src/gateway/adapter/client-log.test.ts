import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { ClientLog } from './client-log.js';

test('a client gets 20 lines at once and then one a second, with one warning for each flood', () => {
  const clock = new ManualClock();
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const notes = new ClientLog({ clock, log });
  function floodAfter(ms: number) {
    clock.advance(ms);
    for (let i = 0; i < 500; i++) notes.write('Client 1', 'hello');
    return [log.info.mock.calls.length, log.warn.mock.calls.length];
  }
  expect(floodAfter(0)).toEqual([20, 1]);
  expect(floodAfter(1000)).toEqual([21, 1]);
  expect(floodAfter(20_000)).toEqual([41, 2]);
});
