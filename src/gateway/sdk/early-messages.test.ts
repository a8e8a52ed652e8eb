import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { EarlyMessages } from './early-messages.js';

const holderOf = (earlyBytes: number) => ({ earlyBytes, bytesDelivered: 0, dropForGap: vi.fn() });
const drops = (...holders) => holders.map(({ dropForGap }) => dropForGap.mock.calls.length);

test('a connection whose gap is never filled is dropped, and one that gets on or catches up is not', () => {
  const clock = new ManualClock();
  const early = new EarlyMessages(clock, 5000);
  const [stuck, slow, mended] = [holderOf(10), holderOf(10), holderOf(10)];
  for (const holder of [stuck, slow, mended]) early.note(holder);
  clock.advance(4000);
  slow.bytesDelivered++;
  mended.earlyBytes = 0;
  expect(drops(stuck, slow, mended)).toEqual([0, 0, 0]);
  clock.advance(4000);
  expect(drops(stuck, slow, mended)).toEqual([1, 0, 0]);
});

test('past the bound for all connections, the one that keeps the most is dropped', () => {
  const early = new EarlyMessages(new ManualClock(), 5000, 100);
  const holders = [holderOf(20), holderOf(70), holderOf(10), holderOf(5), holderOf(60)];
  for (const holder of holders) early.note(holder);
  expect(drops(...holders)).toEqual([0, 1, 0, 0, 0]);
});
