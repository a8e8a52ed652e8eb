import { inspect } from 'node:util';
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { expect, test } from 'vitest';
import { showLife } from '../support/stall-watch.js';
import { Dice } from './dice.js';

const RUNS = Number(process.env.FUZZ_RUNS ?? 3000);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
/** What one input may allocate, garbage included. No input is longer than 64 KiB. */
export const MAX_ALLOCATED_BYTES = 32 * 2 ** 20;

export interface Target<Input> {
  /** The parser's own errors. Any other is a fault. */
  readonly errors?: readonly (new (
    ...args: never[]
  ) => Error)[];
  /** Makes an input, and whatever state it is to meet. This is not measured. */
  make(dice: Dice): Input | Promise<Input>;
  /** Returns false for an input that was turned down without an exception. */
  take(input: Input): unknown;
}

/** Starts counting the bytes that this thread allocates, in its heap and in buffers, whether or not they are kept. */
function allocationMeter() {
  const collections = new GCProfiler();
  collections.start();
  const start = getHeapStatistics();
  return () => {
    const end = getHeapStatistics();
    let [heap, buffers, total] = [start.used_heap_size, start.external_memory, 0];
    const reach = (usedHeap: number, external: number) => {
      total += Math.max(0, usedHeap - heap) + Math.max(0, external - buffers);
    };
    for (const { beforeGC, afterGC } of collections.stop().statistics) {
      reach(beforeGC.heapStatistics.usedHeapSize, beforeGC.heapStatistics.externalMemory);
      ({ usedHeapSize: heap, externalMemory: buffers } = afterGC.heapStatistics);
    }
    reach(end.used_heap_size, end.external_memory);
    return total;
  };
}

async function tryInput<Input>(target: Target<Input>, dice: Dice) {
  const input = await target.make(dice);
  const stopCounting = allocationMeter();
  try {
    const isTaken = (await target.take(input)) !== false;
    return { input, isTaken, allocated: stopCounting() };
  } catch (error) {
    const isOwn = target.errors?.some((kind) => error instanceof kind);
    return { input, isTaken: false, allocated: stopCounting(), fault: isOwn ? undefined : error };
  }
}

/** Gives a target inputs until one shows a fault, which is thrown. */
export async function tryInputs<Input>(target: Target<Input>, runs: number) {
  const tally = { taken: 0, refused: 0 };
  const seeds = new Dice(SEED);
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 4;
  try {
    for (let run = 0; run < runs; run++) {
      showLife(run);
      const seed = seeds.below(2 ** 32);
      let trial = await tryInput(target, new Dice(seed));
      // V8's own count jumps by some megabytes on rare occasions, whatever the input.
      if (!trial.fault && trial.allocated > MAX_ALLOCATED_BYTES) trial = await tryInput(target, new Dice(seed));
      const { input, isTaken, allocated, fault } = trial;
      if (fault || allocated > MAX_ALLOCATED_BYTES) {
        const what = fault ? `throws ${fault}` : `allocates ${allocated} bytes`;
        const shown = inspect(input, { depth: 1, maxStringLength: 600 });
        throw new Error(`Input ${run} of seed ${SEED} ${what}: ${shown}`, { cause: fault });
      }
      tally[isTaken ? 'taken' : 'refused']++;
    }
    return tally;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The test of one parser. */
export function fuzz<Input>(name: string, open: () => Target<Input> | Promise<Target<Input>>) {
  test(name, { timeout: 0 }, async () => {
    const { taken, refused } = await tryInputs(await open(), RUNS);
    if (process.env.FUZZ_RUNS) process.stdout.write(`${name}: ${taken} taken, ${refused} refused\n`);
    // Inputs that all fare alike would never get past the parser's first check.
    expect(Math.min(taken, refused)).toBeGreaterThan(RUNS / 100);
  });
}

/** Cheaper than `expect`, which would take most of a run's time. */
export function ensure(holds: unknown, fault: string): asserts holds {
  if (!holds) throw new Error(fault);
}
