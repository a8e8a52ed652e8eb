import { expect, test, vi } from 'vitest';
import { encodeMessage, partsOf } from '../../base/pipe-format.js';
import { Rope, withRope } from '../../base/rope.js';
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

test('a record in pieces is sent with no copy of them, and arrives whole among the others', () => {
  const pieces = [Uint8Array.of(1, 2), Uint8Array.of(), Uint8Array.of(3)];
  const rope = new Rope(pieces);
  const large = (world: number) =>
    append(world, 'a', { isRoutine: false, record: withRope({ seq: 5, kind: 'checkpoint', bundle: 'a' }, rope) });
  const appends = [append(1, 'a'), large(2), append(3, 'a'), large(4), large(5)];
  const join = vi.spyOn(rope, 'join');
  const message = encodeMessage(appendParts(appends), { messages: 0, bytes: 0 }, new Map());
  expect([join.mock.calls.length, message.pieces.filter((piece) => piece === pieces[0]).length]).toEqual([0, 3]);
  expect(appendsOf(partsOf(Buffer.from(message.join())))).toEqual(appends);
  expect([...appends[1].record.data]).toEqual([1, 2, 3]);
});
