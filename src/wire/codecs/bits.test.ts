import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BitReader, BitWriter, WireError } from './bits.js';

test('numbers of every size, text and bytes come back as they were written', () => {
  const magnitude = fc.tuple(fc.nat(51), fc.integer({ min: -1, max: 1 })).map(([power, off]) => 2 ** power + off);
  const item = fc.oneof(
    fc.tuple(fc.constant('uint'), magnitude, fc.nat(30)),
    fc.tuple(
      fc.constant('int'),
      fc.tuple(magnitude, fc.boolean()).map(([n, negative]) => (negative ? 0 - n : n)),
      fc.nat(30),
    ),
    fc.tuple(fc.constant('float'), fc.double({ noNaN: true })),
    fc.tuple(fc.constant('flag'), fc.boolean()),
    fc.tuple(fc.constant('text'), fc.string({ unit: 'binary' })),
    fc.tuple(fc.constant('bytes'), fc.uint8Array({ maxLength: 200, size: 'max' })),
  );
  const property = fc.property(fc.array(item), (items) => {
    const out = new BitWriter(1);
    for (const [kind, value, order] of items) out[kind](value, order);
    const source = new BitReader(out.take());
    expect(items.map(([kind, , order]) => source[kind](order))).toEqual(items.map(([, value]) => value));
    expect(source.done).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a cut or endless number is an error', () => {
  expect(() => new BitReader(new Uint8Array([1])).uint()).toThrow(WireError);
  expect(() => new BitReader(new Uint8Array(100)).uint()).toThrow('too large');
  expect(() => new BitReader(new Uint8Array([0xf0])).bytes()).toThrow('cut short');
});
