/** How much may wait, and what work past that is refused with. */
export interface QueueBound {
  readonly max: number;
  refusal(): Error;
}

/** Runs asynchronous work one piece at a time, in order. */
export class SerialQueue {
  private last: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  /** Without a bound, the caller must limit what waits. */
  constructor(private readonly bound?: QueueBound) {}

  get isIdle(): boolean {
    return !this.waiting;
  }

  /** Refuses the work when too much waits already. */
  run<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const { bound } = this;
    if (bound && this.waiting >= bound.max) return Promise.reject(bound.refusal());
    return this.runUnbounded(work);
  }

  /** For work that cannot be refused, and of which there is only ever a little. */
  runUnbounded<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    this.waiting++;
    const result = this.last.then(work).finally(() => this.waiting--);
    this.last = result.catch(() => {});
    return result;
  }
}

/** A serial queue for each key that has work. The caller must limit what waits. */
export class KeyedQueues<Key> {
  private readonly queues = new Map<Key, SerialQueue>();

  run<Result>(key: Key, work: () => Result | Promise<Result>): Promise<Result> {
    const queue = this.queues.get(key) ?? new SerialQueue();
    this.queues.set(key, queue);
    return queue.run(work).finally(() => {
      if (queue.isIdle && this.queues.get(key) === queue) this.queues.delete(key);
    });
  }
}
