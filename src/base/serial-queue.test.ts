import { expect, test } from 'vitest';
import { waitingLimit } from '../lobby/errors.js';
import { SerialQueue } from './serial-queue.js';

test('work past the bound is refused with the limit named, and there is room again afterwards', async () => {
  const serial = new SerialQueue(waitingLimit('reloads', 2));
  const taken = [serial.run(() => 1), serial.run(() => 2)];
  await expect(serial.run(() => 3)).rejects.toMatchObject({
    code: 'busy',
    message: 'Too many reloads are waiting: the limit is 2',
  });
  expect(await Promise.all(taken)).toEqual([1, 2]);
  expect(await serial.run(() => 4)).toBe(4);
});
