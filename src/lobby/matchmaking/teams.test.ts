import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchesOf } from './teams.js';

const DOUBLES = { size: 4, minSize: 4, teams: [2, 2], fillMs: 30_000, ratingGap: 1000, widenPerSecond: 0 };
const entrants = (...each: (number | [rating: number, size: number])[]) =>
  each.map((given) => ({ rating: [given].flat()[0], size: [given].flat()[1] ?? 1, since: 0 }));
const ratingsOf = (matches) =>
  matches.map((teams) =>
    teams
      .map((team) =>
        team
          .map(({ rating }) => rating)
          .sort()
          .join('+'),
      )
      .sort(),
  );

test('the best and the worst play against the middle two', () => {
  expect(ratingsOf(matchesOf(entrants(1000, 1100, 1200, 1300), DOUBLES, 0))).toEqual([['1000+1300', '1100+1200']]);
});

test('a party is not split to even the teams, and one too many waits', () => {
  expect(ratingsOf(matchesOf(entrants([1400, 2], 1000, 1010, 2300), DOUBLES, 0))).toEqual([['1000+1010', '1400']]);
  expect(
    matchesOf(entrants([1000, 2], [1000, 2], [1000, 2]), { ...DOUBLES, size: 6, minSize: 6, teams: [3, 3] }, 0),
  ).toEqual([]);
});

test('after a long wait fewer will do, if every team has someone', () => {
  const config = { ...DOUBLES, minSize: 2 };
  expect(matchesOf(entrants(1000, 1100), config, 29_000)).toEqual([]);
  expect(ratingsOf(matchesOf(entrants(1000, 1100), config, 30_000))).toEqual([['1000', '1100']]);
  expect(matchesOf(entrants([1000, 2]), config, 30_000)).toEqual([]);
});

test('without teams, parties fill a match together', () => {
  expect(ratingsOf(matchesOf(entrants([1000, 3], [1001, 2], 1002), { ...DOUBLES, teams: undefined }, 0))).toEqual([
    ['1000+1002'],
  ]);
});

test('every match has full teams within the gap, and nobody twice', () => {
  const entrant = fc.record({
    rating: fc.integer({ min: 900, max: 1300 }),
    size: fc.integer({ min: 1, max: 3 }),
    since: fc.constant(0),
  });
  const teams = fc.array(fc.integer({ min: 3, max: 5 }), { minLength: 2, maxLength: 3 });
  let matched = 0;
  const holds = (waiting, sizes: number[]) => {
    const size = sizes.reduce((a, b) => a + b);
    const matches = matchesOf(waiting, { ...DOUBLES, size, minSize: size, teams: sizes, ratingGap: 200 }, 0);
    matched += matches.length;
    expect(new Set(matches.flat(2)).size).toBe(matches.flat(2).length);
    for (const match of matches) {
      const ratings = match.flat().map(({ rating }) => rating);
      expect(match.map((team) => team.reduce((sum, each) => sum + each.size, 0))).toEqual(sizes);
      expect(Math.max(...ratings) - Math.min(...ratings)).toBeLessThanOrEqual(200);
    }
  };
  fc.assert(fc.property(fc.array(entrant, { minLength: 10, maxLength: 40 }), teams, holds), { seed: 1, numRuns: 60 });
  expect(matched).toBeGreaterThan(60);
});
