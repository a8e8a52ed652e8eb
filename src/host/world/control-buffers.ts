import { type Payload, sameValue } from '../../game/schema/values.js';

export interface Buffered {
  /** Absent for controls that need no acknowledgement. */
  readonly id: number | undefined;
  readonly payload: Payload | undefined;
  readonly drawnTime?: number;
}

/** Past this, the oldest controls that hold no press or release are dropped, so sending faster only adds delay. */
export const MAX_BUFFERED_CONTROLS = 8;
/** A buffer that has not run empty for this many ticks is longer than the jitter needs. */
const SLACK_TICKS = 50;

const NONE: ReadonlyMap<number, Payload> = new Map();

/** Whether two controls can become one with no press or release lost. */
function samePresses(one: Payload | undefined, other: Payload | undefined): boolean {
  return !one || !other || Object.keys(one).every((name) => (one[name] === true) === (other[name] === true));
}

/** The controls that players have sent ahead. Each tick takes one from each player. */
export class ControlBuffers {
  /**
   * What the next tick takes from each. It is made anew for each tick, since a lasting map holds on to what is deleted
   * from it until a full garbage collection.
   */
  private next: Map<number, Buffered> | undefined;
  /** What follows that, for the few who are further ahead, and for how many ticks they have been. */
  private later: Map<number, { queue: Buffered[]; ticks: number }> | undefined;

  push(player: number, controls: Buffered): void {
    const next = (this.next ??= new Map());
    const first = next.get(player);
    if (!first) return void next.set(player, controls);
    const buffer = this.later?.get(player) ?? { queue: [], ticks: 0 };
    (this.later ??= new Map()).set(player, buffer);
    if (buffer.queue.push(controls) < MAX_BUFFERED_CONTROLS) return;
    // A client that predicts sends empty controls between real ones, and a real one must not give way to those.
    const all = [first, ...buffer.queue];
    const oldest = all.findIndex(
      ({ payload }, i) => i < MAX_BUFFERED_CONTROLS && samePresses(payload, all[i + 1].payload),
    );
    const at = Math.max(0, oldest);
    const [dropped, kept] = all.slice(at);
    all.splice(at, 2, { ...kept, payload: kept.payload ?? dropped.payload });
    next.set(player, all[0]);
    buffer.queue = all.slice(1);
  }

  replace(player: number, controls: Buffered): void {
    this.later?.delete(player);
    (this.next ??= new Map()).set(player, controls);
  }

  forget(player: number): void {
    this.next?.delete(player);
    this.later?.delete(player);
  }

  /** Drops what a connection that has gone sent ahead, whose ids the next one would take for its own. */
  forgetUnanswered(player: number): void {
    const all = [this.next?.get(player), ...(this.later?.get(player)?.queue ?? [])];
    if (all.some((controls) => controls?.id !== undefined)) this.forget(player);
  }

  take(taker: {
    acknowledge(player: number, id: number, drawnTime: number | undefined): void;
  }): ReadonlyMap<number, Payload> {
    const { next, later } = this;
    if (!next) return NONE;
    this.next = this.later = undefined;
    if (later) for (const [player, buffer] of later) this.moveUp(player, next, buffer);
    // The same map then holds the payloads, which saves making another.
    const taken = next as Map<number, unknown>;
    next.forEach(({ id, payload, drawnTime }, player) => {
      if (payload) taken.set(player, payload);
      else taken.delete(player);
      if (id !== undefined) taker.acknowledge(player, id, drawnTime);
    });
    return taken as Map<number, Payload>;
  }

  private moveUp(player: number, taking: Map<number, Buffered>, buffer: { queue: Buffered[]; ticks: number }): void {
    const { queue } = buffer;
    const { payload } = taking.get(player) as Buffered;
    const [second] = queue;
    if (
      ++buffer.ticks >= SLACK_TICKS &&
      second &&
      (!second.payload || !payload || sameValue(payload, second.payload))
    ) {
      // Two controls that say the same become one, which takes a tick of delay away and loses no press.
      taking.set(player, { ...(queue.shift() as Buffered), payload: payload ?? second.payload });
      buffer.ticks = 0;
    }
    if (!queue.length) return;
    (this.next ??= new Map()).set(player, queue.shift() as Buffered);
    (this.later ??= new Map()).set(player, buffer);
  }
}
