import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupsOf, requirementsOf } from './rating-groups.js';

const config = { size: 2, minSize: 2, fillMs: 30_000, ratingGap: 100, widenPerSecond: 25 };
const grouped = (ratings: number[], now: number, changes = {}) =>
  groupsOf(
    ratings.map((rating) => ({ rating, since: 0 })),
    { ...config, ...changes },
    now,
  ).map((group) => group.map(({ rating }) => rating));

test('whoever came first gets the nearest rating', () => {
  expect(grouped([1000, 1090, 1500, 980], 0)).toEqual([[980, 1000]]);
});

test('the gap widens with the wait', () => {
  expect(grouped([1000, 1200], 3999)).toEqual([]);
  expect(grouped([1000, 1200], 4000)).toEqual([[1000, 1200]]);
});

test('after a long wait fewer will do, but as many as can be had', () => {
  expect(grouped([1000, 1000, 1000], 29_999, { size: 4 })).toEqual([]);
  expect(grouped([1000, 1000, 1000], 30_000, { size: 4 })).toEqual([[1000, 1000, 1000]]);
});

test('nobody is matched twice, each match suits one in it, and no match is left unmade', () => {
  const waiter = fc.record({ rating: fc.integer({ min: 0, max: 3000 }), since: fc.integer({ min: -40_000, max: 0 }) });
  const property = fc.property(fc.array(waiter, { maxLength: 60 }), fc.integer({ min: 2, max: 5 }), (waiters, size) => {
    const sized = { ...config, size };
    const groups = groupsOf(waiters, sized, 0);
    expect(new Set(groups.flat()).size).toBe(groups.flat().length);
    for (const group of groups) {
      const spread = group.at(-1).rating - group[0].rating;
      const requirements = group.map(({ since }) => requirementsOf(sized, -since));
      expect(group.length).toBeLessThanOrEqual(size);
      expect(requirements.some(({ needed, ratingGap }) => group.length >= needed && spread <= ratingGap)).toBe(true);
    }
    const left = waiters.filter((one) => !groups.flat().includes(one));
    expect(groupsOf(left, sized, 0)).toEqual([]);
  });
  fc.assert(property, { seed: 6 });
});
