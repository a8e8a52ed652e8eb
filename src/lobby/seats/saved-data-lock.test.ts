import { expect, test, vi } from 'vitest';
import { SavedDataLock } from './saved-data-lock.js';

/** An account that sits in one world, and the join of another. */
function seated(free?) {
  const holder = { release: vi.fn(async () => true) };
  const savedData = new SavedDataLock({ query: async () => undefined } as never, () => [holder], free && { free });
  const world = { id: 2, ending: undefined };
  const join = vi.fn(async () => {});
  return { holder, savedData, world, join, handOver: () => savedData.handOver('g', 1, world as never, join) };
}

test('a join that waits for another node does not keep that node waiting for this one', async () => {
  const { savedData, join, handOver } = seated(async () => {
    await savedData.release('g', 1);
    return async () => true;
  });
  await handOver();
  expect(join).toHaveBeenCalledOnce();
});

test('a join whose claim another node has beaten asks again, and joins once', async () => {
  const claims = [false, false, true];
  const { join, handOver } = seated(async () => async () => claims.shift());
  await handOver();
  expect([claims, join.mock.calls.length]).toEqual([[], 1]);
});

test('a join to a world that has ended meanwhile unseats nobody', async () => {
  const { holder, world, join, handOver } = seated();
  const joining = handOver();
  world.ending = { cause: 'killed', reason: 'The world has moved' };
  await expect(joining).rejects.toThrow('The world has ended');
  expect([holder.release.mock.calls, join.mock.calls]).toEqual([[], []]);
});
