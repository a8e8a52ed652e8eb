import { setImmediate as turn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { TURN_SIZE, Turnstile } from './fair-queue.js';

test('a burst is spread over turns, in order, and nothing more is read meanwhile', async () => {
  const source = { pause: vi.fn(), resume: vi.fn() };
  const turnstile = new Turnstile(source);
  const all = Array.from({ length: 3 * TURN_SIZE }, (_, i) => i);
  const done: number[] = [];
  for (const i of all) turnstile.pass(1, () => done.push(i));
  turnstile.refill();
  expect([done.length, source.pause.mock.calls.length]).toEqual([TURN_SIZE, 1]);
  await turn();
  expect([done.length, source.resume.mock.calls.length]).toEqual([2 * TURN_SIZE, 0]);
  await turn();
  expect([done, source.resume.mock.calls.length]).toEqual([all, 1]);
});

test('a steady client never waits', () => {
  const turnstile = new Turnstile({ pause: () => expect.unreachable(), resume() {} });
  const work = vi.fn();
  for (let i = 0; i < 1000; i++) {
    turnstile.refill();
    turnstile.pass(1, work);
  }
  expect(work).toHaveBeenCalledTimes(1000);
});
