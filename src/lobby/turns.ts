import { LobbyError } from './errors.js';

/** Runs asynchronous work one piece at a time, in order. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  constructor(private readonly maxWaiting: number) {}

  get isIdle(): boolean {
    return !this.waiting;
  }

  /** Refuses the work when too much waits already. */
  take<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return this.waiting < this.maxWaiting
      ? this.insist(work)
      : Promise.reject(new LobbyError('busy', 'Server is busy'));
  }

  /** For work that cannot be refused, and of which there is only ever a little. */
  insist<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    this.waiting++;
    const result = this.last.then(work).finally(() => this.waiting--);
    this.last = result.catch(() => {});
    return result;
  }
}
