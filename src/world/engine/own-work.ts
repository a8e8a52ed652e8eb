/** Holds 1 while Tickwell itself is at work on a world. A host shares it with its watchdog's thread. */
export const ownWorkFlag = new Int32Array(new SharedArrayBuffer(4));

/**
 * Runs work that grows with a world's size and calls none of the game's code. The watchdog does not count its time
 * against the step.
 */
export function ownWork<Result>(work: () => Result): Result {
  const before = ownWorkFlag[0];
  ownWorkFlag[0] = 1;
  try {
    return work();
  } finally {
    ownWorkFlag[0] = before;
  }
}
