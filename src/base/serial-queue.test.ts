import { expect, test } from 'vitest';
import { waitingLimit } from '../lobby/errors.js';
import { Turns } from './serial-queue.js';

test('work past the bound is refused with the limit named, and there is room again afterwards', async () => {
  const turns = new Turns(waitingLimit('reloads', 2));
  const taken = [turns.take(() => 1), turns.take(() => 2)];
  await expect(turns.take(() => 3)).rejects.toMatchObject({
    code: 'busy',
    message: 'Too many reloads are waiting: the limit is 2',
  });
  expect(await Promise.all(taken)).toEqual([1, 2]);
  expect(await turns.take(() => 4)).toBe(4);
});
