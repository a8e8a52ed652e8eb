import { createCipheriv } from 'node:crypto';
import { expect, test } from 'vitest';
import { SeededRandom } from './random.js';

const seed = new Uint8Array(32).map((_, i) => i);

test("numbers come from the ChaCha20 stream of the world's seed", () => {
  const stream = createCipheriv('chacha20', seed, Buffer.alloc(16)).update(Buffer.alloc(8));
  expect(new SeededRandom(seed).float()).toBe(
    ((stream.readUInt32LE(0) >>> 11) * 2 ** 32 + stream.readUInt32LE(4)) / 2 ** 53,
  );
});

test('the seed and the count drawn are the whole state', () => {
  const random = new SeededRandom(seed);
  for (let i = 0; i < 100; i++) expect(new SeededRandom(seed, random.drawn).float()).toBe(random.float());
});

test('int covers both ends evenly, and shuffle gives every order', () => {
  const random = new SeededRandom(seed);
  const tally = (draw) => {
    const counts = new Map();
    for (let i = 0; i < 6000; i++) {
      const key = String(draw());
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    return counts;
  };
  for (const counts of [tally(() => random.int(1, 6)), tally(() => random.shuffle('abc'))]) {
    expect(counts.size).toBe(6);
    for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(120);
  }
  expect(() => random.int(2, 1)).toThrow('min <= max');
  expect(() => random.pick([])).toThrow('at least one item');
});
