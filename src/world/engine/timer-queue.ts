import type { TimerKey } from '../../game/api/world.js';
import type { Payload } from '../../game/schema/values.js';
import type { UndoLog } from '../../game/tables/undo-log.js';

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

  constructor(private readonly undo: UndoLog) {}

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

  set(timer: Timer, max = Infinity): void {
    this.clear(timer.name, timer.key);
    if (this.queue.length >= max) throw new RangeError(`A world holds at most ${max} timers`);
    this.insertAt(this.firstDueBy(timer.due), timer);
  }

  clear(name: string, key: TimerKey | undefined): void {
    const timer = this.get(name, key);
    if (timer) this.removeAt(this.queue.indexOf(timer, this.firstDueBy(timer.due)));
  }

  /** Removes and returns the next timer, if it is due by `time`. */
  takeDue(time: number): Timer | undefined {
    return this.nextDue <= time ? this.removeAt(this.queue.length - 1) : undefined;
  }

  private insertAt(place: number, timer: Timer): void {
    const id = idOf(timer.name, timer.key);
    this.undo.add(() => this.queue[place] === timer && this.removeAt(place));
    this.queue.splice(place, 0, timer);
    this.byId.set(id, timer);
  }

  private removeAt(place: number): Timer {
    const timer = this.queue[place];
    const id = idOf(timer.name, timer.key);
    this.undo.add(() => this.queue[place] !== timer && this.insertAt(place, timer));
    this.queue.splice(place, 1);
    this.byId.delete(id);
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
