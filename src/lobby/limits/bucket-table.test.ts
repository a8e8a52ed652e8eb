import { expect, test } from 'vitest';
import { SteppedClock } from '../../base/stepped-clock.js';
import { BucketTable } from './bucket-table.js';
import { TokenBucket } from './token-bucket.js';

test.each([1, 3, 7, 300, 30_000])('a bucket of %d allows just that many at once, whatever the rounding', (size) => {
  const clock = new SteppedClock();
  clock.advanceTo(123_456.789);
  const bucket = new TokenBucket(clock, size, 1000 / size);
  let allowed = 0;
  while (!bucket.spend()) allowed++;
  expect(allowed).toBe(size);
});

test('a flood of new keys takes bounded room, and frees no key that is still in use', () => {
  const table = new BucketTable(new SteppedClock(), 1, 1000);
  table.of('guesser').take();
  for (let i = 0; i < 200_000; i++) {
    table.of(`stranger ${i}`).take();
    if (i % 10_000 === 0) expect(table.of('guesser').waitMs).toBe(1000);
  }
  expect(table.keys).toBeLessThanOrEqual(50_000);
});

test('a key is kept until its bucket is full again, and forgotten later', () => {
  const clock = new SteppedClock();
  const table = new BucketTable(clock, 1, 1000);
  const keysAt = (time: number) => {
    clock.advanceTo(time);
    table.of(`at ${time}`).take();
    return table.keys;
  };
  expect([0, 900, 1001].map(keysAt)).toEqual([1, 2, 3]);
  expect(table.of('at 900').waitMs).toBe(899);
  expect([2002, 3003].map(keysAt).at(-1)).toBe(2);
});
