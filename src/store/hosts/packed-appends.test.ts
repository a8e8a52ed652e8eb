import { expect, test } from 'vitest';
import { appendParts, appendsOf } from './packed-appends.js';

const append = (world: number, bundle: string, more = {}) => ({
  world,
  game: `game-${bundle}`,
  epoch: 2,
  record: { seq: 2 ** 40 + world, kind: 'steps', bundle, data: new Uint8Array(world).fill(world) },
  names: [],
  scores: [],
  rankings: [],
  saves: [],
  isRoutine: true,
  ...more,
});

test('records come out as they went in, in order, and each run of routine ones is one part', () => {
  const appends = [
    append(1, 'a'),
    append(2, 'a', { fence: 0 }),
    append(3, 'b', { fence: 9 }),
    append(4, 'b', { names: [{ account: 1, name: 'Ada' }] }),
    append(5, 'b', { isRoutine: false, scores: [{ account: 1, points: 2 }] }),
    append(6, 'b'),
  ];
  const parts = appendParts(appends);
  expect(parts.map((part) => part instanceof Uint8Array)).toEqual([true, false, false, true]);
  const copies = parts.map((part) => (part instanceof Uint8Array ? new Uint8Array(part) : part));
  expect(appendsOf(copies)).toEqual(appends);
});
