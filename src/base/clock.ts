/** Time is handed to every part that needs it, so that tests can step it. */
export interface Clock {
  /** Milliseconds since some fixed moment. It never runs backwards. */
  now(): number;
  /** Unix time in milliseconds. It jumps when the machine's clock is set. */
  date(): number;
  /** Runs `action` once, after `ms`. The result cancels it. */
  after(ms: number, action: () => void): () => void;
}

const LONGEST_TIMEOUT = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.now(),
  date: () => Date.now(),
  after(ms, action) {
    let timeout: ReturnType<typeof setTimeout>;
    const wait = (left: number): void => {
      const rest = left - LONGEST_TIMEOUT;
      timeout = rest > 0 ? setTimeout(wait, LONGEST_TIMEOUT, rest) : setTimeout(action, Math.ceil(left));
    };
    wait(Math.max(0, ms));
    return () => clearTimeout(timeout);
  },
};

/** Runs `action` again and again, `ms` apart, until the result is called. */
export function every(clock: Clock, ms: number, action: () => void): () => void {
  let cancel: () => void;
  const run = (): void => {
    cancel = clock.after(ms, run);
    action();
  };
  cancel = clock.after(ms, run);
  return () => cancel();
}

/** Waits for `work`, but no longer than `ms`. */
export function waitAtMost(clock: Clock, ms: number, work: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(ms, () => resolve(undefined));
    work.then(resolve, reject).finally(cancel);
  });
}

export const delay = (clock: Clock, ms: number): Promise<void> => new Promise((resolve) => clock.after(ms, resolve));
