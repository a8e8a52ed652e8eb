import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PacketWindow, REPLAY_WINDOW } from './packet-window.js';

test.for([0, 2 ** 16 - 2000, 2 ** 32 - 2000, 2 ** 48 - 9000])('the window holds at its edges, from %i on', (base) => {
  const window = new PacketWindow();
  const newest = base + 4000;
  expect([window.accept(newest), window.accept(newest)]).toEqual([true, false]);
  expect(window.accept(newest - REPLAY_WINDOW)).toBe(false);
  expect([window.accept(newest - REPLAY_WINDOW + 1), window.accept(newest - REPLAY_WINDOW + 1)]).toEqual([true, false]);
  expect(window.accept(newest + REPLAY_WINDOW)).toBe(true);
  expect([window.accept(newest), window.accept(newest + 1), window.before]).toEqual([false, true, 0]);
});

test('a number is taken exactly when it is new and within the window', () => {
  const jump = fc.oneof(fc.integer({ min: -40, max: 5 }), fc.constantFrom(-1025, -1024, -1023, 1023, 1024, 1025, 5000));
  const property = fc.property(fc.array(jump, { maxLength: 200, size: 'max' }), (jumps) => {
    const window = new PacketWindow();
    const seen = new Set<number>();
    for (const by of jumps) {
      const number = Math.max(0, window.newest + by);
      const fresh = !seen.has(number) && number > window.newest - REPLAY_WINDOW;
      expect(window.accept(number)).toBe(fresh);
      if (fresh) seen.add(number);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
