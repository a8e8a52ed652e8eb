import { setImmediate as turn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { FairQueue, TURN_SIZE } from './fair-queue.js';

test('a burst is spread over turns, in order, and nothing more is read meanwhile', async () => {
  const source = { pause: vi.fn(), resume: vi.fn() };
  const fairQueue = new FairQueue(source);
  const all = Array.from({ length: 3 * TURN_SIZE }, (_, i) => i);
  const done: number[] = [];
  for (const i of all) fairQueue.pass(1, () => done.push(i));
  fairQueue.refill();
  expect([done.length, source.pause.mock.calls.length]).toEqual([TURN_SIZE, 1]);
  await turn();
  expect([done.length, source.resume.mock.calls.length]).toEqual([2 * TURN_SIZE, 0]);
  await turn();
  expect([done, source.resume.mock.calls.length]).toEqual([all, 1]);
});

test('a steady client never waits', () => {
  const fairQueue = new FairQueue({ pause: () => expect.unreachable(), resume() {} });
  const work = vi.fn();
  for (let i = 0; i < 1000; i++) {
    fairQueue.refill();
    fairQueue.pass(1, work);
  }
  expect(work).toHaveBeenCalledTimes(1000);
});
