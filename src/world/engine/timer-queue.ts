import type { TimerKey } from '../../game/api/world.js';
import type { Payload } from '../../game/schema/values.js';

export interface Timer {
  readonly name: string;
  readonly key: TimerKey | undefined;
  readonly due: number;
  readonly data: Payload;
}

export const MAX_TIMERS = 100_000;

const idOf = (name: string, key: TimerKey | undefined): string => JSON.stringify([name, key]);

/** A world's timers. Those due at the same time fire in the order that they were set. */
export class TimerQueue {
  private readonly byId = new Map<string, Timer>();
  /** The next to fire is last. */
  private readonly queue: Timer[] = [];

  /** In the order that they will fire. */
  all(): Timer[] {
    return this.queue.toReversed();
  }

  get nextDue(): number {
    return this.queue.at(-1)?.due ?? Infinity;
  }

  get(name: string, key: TimerKey | undefined): Timer | undefined {
    return this.byId.get(idOf(name, key));
  }

  set(timer: Timer): void {
    this.clear(timer.name, timer.key);
    if (this.queue.length >= MAX_TIMERS) throw new RangeError(`A world holds at most ${MAX_TIMERS} timers`);
    this.byId.set(idOf(timer.name, timer.key), timer);
    this.queue.splice(this.firstDueBy(timer.due), 0, timer);
  }

  clear(name: string, key: TimerKey | undefined): void {
    const timer = this.get(name, key);
    if (!timer) return;
    this.byId.delete(idOf(name, key));
    this.queue.splice(this.queue.indexOf(timer, this.firstDueBy(timer.due)), 1);
  }

  /** Removes and returns the next timer, if it is due by `time`. */
  takeDue(time: number): Timer | undefined {
    const timer = this.nextDue <= time ? this.queue.pop() : undefined;
    if (timer) this.byId.delete(idOf(timer.name, timer.key));
    return timer;
  }

  private firstDueBy(time: number): number {
    let low = 0;
    let high = this.queue.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.queue[middle].due > time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
