import { expect, test } from 'vitest';
import { MAX_ALLOCATED_BYTES, tryInputs } from './harness.js';

class OwnError extends Error {}

const planted = (take: () => unknown) => tryInputs({ errors: [OwnError], make: () => 'x', take }, 3);

test("an error other than the parser's own is a fault", async () => {
  expect(await planted(() => Promise.reject(new OwnError()))).toMatchObject({ taken: 0, refused: 3 });
  await expect(planted(() => JSON.parse('{'))).rejects.toThrow(/^Input 0 of seed \d+ throws SyntaxError.*: 'x'$/);
});

/** V8 frees buffers on another thread, and one that went during a measurement would hide the next. */
const buffers = [];

test.for([
  ['one list', () => new Array(MAX_ALLOCATED_BYTES / 2).fill(0)],
  ['one buffer', () => buffers.push(Buffer.alloc(2 * MAX_ALLOCATED_BYTES))],
  [
    'garbage that is collected meanwhile',
    () => {
      const last = [];
      for (let i = 0; i < MAX_ALLOCATED_BYTES / 2000; i++) last[0] = new Array(1000).fill(i);
    },
  ],
] as const)('too much memory is a fault, in %s', async ([, take]) => {
  await expect(planted(take)).rejects.toThrow(/allocates \d+ bytes/);
});
