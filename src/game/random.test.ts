import { createCipheriv } from 'node:crypto';
import { expect, test } from 'vitest';
import { keyStream, SeededRandom, Stream } from './random.js';

const seed = new Uint8Array(32).map((_, i) => i);

/** The 64 words that OpenSSL gives for a block. */
function blockOf(key: Uint8Array, stream: number, index: number) {
  const iv = Buffer.alloc(16);
  iv.writeUInt32LE(stream, 4);
  iv.writeBigUInt64LE(BigInt(index), 8);
  return createCipheriv('chacha20', key, iv).update(Buffer.alloc(256));
}

test.each([0, 1, 2 ** 31, 2 ** 32 - 1, 2 ** 40])(
  "numbers come from ChaCha20 of the world's seed, from block %d",
  (first) => {
    const key = seed.map((byte) => byte * 37 + 200);
    const stream = Buffer.concat([first, first + 1].map((index) => blockOf(key, Stream.rules, index)));
    const random = new SeededRandom(key, first * 64);
    for (let at = 0; at < stream.length; at += 8)
      expect(random.float()).toBe(((stream.readUInt32LE(at) >>> 11) * 2 ** 32 + stream.readUInt32LE(at + 4)) / 2 ** 53);
  },
);

test('each use of a seed has its own stream', () => {
  for (const stream of Object.values(Stream))
    expect(Buffer.from(keyStream(seed, stream).buffer)).toEqual(blockOf(seed, stream, 0));
});

test('after a rewind the same numbers come again, within a block and across blocks', () => {
  const random = new SeededRandom(seed);
  const numbers = Array.from({ length: 100 }, () => random.float());
  for (const from of [98, 96, 31, 0]) {
    random.rewind(2 * from);
    expect(numbers.slice(from).map(() => random.float())).toEqual(numbers.slice(from));
  }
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
