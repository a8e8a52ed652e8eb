import { expect, test } from 'vitest';
import { PendingRequests } from './pending-requests.js';

test('each answer finds its request, in any order and once', async () => {
  const pending = new PendingRequests();
  const [ids, heard] = [[], []];
  const [first, second] = [0, 1].map(() =>
    pending.ask(
      (id) => ids.push(id),
      (value) => heard.push(value),
    ),
  );
  pending.resolve(ids[1], 'second');
  pending.resolve(ids[1], 'again');
  expect([heard, pending.size]).toEqual([['second'], 1]);
  pending.reject(ids[0], new Error('No'));
  await expect(first).rejects.toThrow('No');
  expect([await second, pending.size]).toEqual(['second', 0]);
});

test('a request that cannot be sent is rejected, and does not wait', async () => {
  const pending = new PendingRequests();
  await expect(pending.ask(() => JSON.stringify(1n))).rejects.toThrow(TypeError);
  expect(pending.size).toBe(0);
});

test('requests are rejected by their tag, or all at once', async () => {
  const pending = new PendingRequests<number>();
  const outcomes = [0, 1, undefined].map((tag) =>
    pending.ask(() => {}, undefined, tag).catch(({ message }) => message),
  );
  pending.rejectAll(() => new Error('tagged'), 0);
  pending.rejectAll(() => new Error('rest'));
  expect(await Promise.all(outcomes)).toEqual(['tagged', 'rest', 'rest']);
});
