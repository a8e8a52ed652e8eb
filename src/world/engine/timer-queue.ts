import type { TimerKey } from '../../game/api/world.js';
import type { Payload } from '../../game/schema/values.js';
import type { UndoLog } from '../../game/tables/undo-log.js';

export interface Timer {
  readonly name: string;
  readonly key: TimerKey | undefined;
  readonly due: number;
  readonly data: Payload;
  /** Set on a timer of the calendar, which is due at a `world.now` and not at a `world.time`. */
  readonly isDate?: true;
}

export const MAX_TIMERS = 100_000;

const idOf = (name: string, key: TimerKey | undefined): string => JSON.stringify([name, key]);

interface Entry {
  readonly id: string;
  readonly timer: Timer;
  /** Rises with each timer that is set. */
  readonly order: number;
  /** In the heap. */
  place: number;
}

const soonestFirst = (a: Entry, b: Entry): number => a.timer.due - b.timer.due || a.order - b.order;

/** A timer as a large world stores it. The id holds its name and its key. */
export type TimerEntry = [id: string, order: number, due: number, data: Payload, isDate?: true];

/** In the order that they were set. */
export function timersOf(entries: Iterable<TimerEntry>): Timer[] {
  return [...entries]
    .sort((a, b) => a[1] - b[1])
    .map(([id, , due, data, isDate]) => {
      const [name, key] = JSON.parse(id);
      return { name, key: key ?? undefined, due, data, ...(isDate && { isDate }) };
    });
}

/** A world's timers. Those due at the same time fire in the order that they were set. */
export class TimerQueue {
  /** Hears of each timer that is about to be set or removed. */
  onChange: ((id: string) => void) | undefined;
  private readonly byId = new Map<string, Entry>();
  /** Binary heaps, with the next to fire first: one for the world's time, and one for the calendar. */
  private readonly heap: Entry[] = [];
  private readonly dates: Entry[] = [];
  private lastOrder = 0;

  constructor(private readonly undo: UndoLog) {}

  /** In the order that they will fire, with the calendar's last. */
  all(): Timer[] {
    return this.heap
      .toSorted(soonestFirst)
      .concat(this.dates.toSorted(soonestFirst))
      .map(({ timer }) => timer);
  }

  get size(): number {
    return this.heap.length + this.dates.length;
  }

  ids(): Iterator<string> {
    return this.byId.keys();
  }

  entry(id: string): TimerEntry | undefined {
    const entry = this.byId.get(id);
    if (!entry) return undefined;
    const { due, data, isDate } = entry.timer;
    return isDate ? [id, entry.order, due, data, isDate] : [id, entry.order, due, data];
  }

  get nextDue(): number {
    return this.heap.length ? this.heap[0].timer.due : Infinity;
  }

  get nextDate(): number {
    return this.dates.length ? this.dates[0].timer.due : Infinity;
  }

  get(name: string, key: TimerKey | undefined): Timer | undefined {
    return this.byId.get(idOf(name, key))?.timer;
  }

  set(timer: Timer, max = Infinity): void {
    const id = idOf(timer.name, timer.key);
    const replaced = this.byId.get(id);
    if (replaced) this.remove(replaced);
    if (this.size >= max) throw new RangeError(`A world holds at most ${max} timers`);
    this.insert({ id, timer, order: ++this.lastOrder, place: 0 });
  }

  clear(name: string, key: TimerKey | undefined): void {
    const entry = this.byId.get(idOf(name, key));
    if (entry) this.remove(entry);
  }

  /** Removes and returns the next timer, if it is due by `time`. */
  takeDue(time: number): Timer | undefined {
    return this.nextDue > time ? undefined : this.take(this.heap[0]);
  }

  /** Removes and returns the calendar's next timer, if it is due by `now`. */
  takeDate(now: number): Timer | undefined {
    return this.nextDate > now ? undefined : this.take(this.dates[0]);
  }

  private take(entry: Entry): Timer {
    this.remove(entry);
    return entry.timer;
  }

  private insert(entry: Entry): void {
    this.onChange?.(entry.id);
    const heap = entry.timer.isDate ? this.dates : this.heap;
    this.undo.add(() => heap[entry.place] === entry && this.remove(entry));
    this.put(heap, entry, heap.length, heap.length + 1);
    this.byId.set(entry.id, entry);
  }

  private remove(entry: Entry): void {
    const heap = entry.timer.isDate ? this.dates : this.heap;
    this.onChange?.(entry.id);
    this.undo.add(() => heap[entry.place] !== entry && this.insert(entry));
    this.put(heap, heap[heap.length - 1], entry.place, heap.length - 1);
    this.byId.delete(entry.id);
  }

  /**
   * Fills a gap with an entry, in a heap that is to have this length. It calls nothing, so that a rule which overflows
   * the stack cannot stop it half-way.
   */
  private put(heap: Entry[], entry: Entry, gap: number, length: number): void {
    const { order } = entry;
    const { due } = entry.timer;
    let place = gap;
    while (place > 0 && place < length) {
      const parent = heap[(place - 1) >> 1];
      if ((parent.timer.due - due || parent.order - order) < 0) break;
      heap[place] = parent;
      parent.place = place;
      place = (place - 1) >> 1;
    }
    for (let left = 2 * place + 1; place >= gap && left < length; left = 2 * place + 1) {
      const one = heap[left];
      const other = left + 1 < length ? heap[left + 1] : one;
      const child = (other.timer.due - one.timer.due || other.order - one.order) < 0 ? other : one;
      if ((due - child.timer.due || order - child.order) < 0) break;
      const below = child.place;
      heap[place] = child;
      child.place = place;
      place = below;
    }
    heap[place] = entry;
    entry.place = place;
    if (heap.length > length) heap.pop();
  }
}
