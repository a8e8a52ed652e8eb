import { type Payload, sameValue } from '../../game/schema/values.js';

interface Buffered {
  /** Absent for controls that need no acknowledgement. */
  readonly id: number | undefined;
  readonly payload: Payload | undefined;
  readonly drawnTime?: number;
}

/** Past this, the oldest controls that hold no press or release are dropped, so sending faster only adds delay. */
export const MAX_BUFFERED_CONTROLS = 8;
/** A buffer that has not run empty for this many ticks is longer than the jitter needs. */
const SLACK_TICKS = 50;

/** Whether two controls can become one with no press or release lost. */
function samePresses(one: Payload | undefined, other: Payload | undefined): boolean {
  return !one || !other || Object.keys(one).every((name) => (one[name] === true) === (other[name] === true));
}

/** The controls that players have sent ahead. Each tick takes one from each player. */
export class ControlBuffers {
  /** Made anew each tick. A lasting map holds on to what is deleted from it until a full garbage collection. */
  private buffers = new Map<number, { queue: Buffered[]; ticks: number }>();

  push(player: number, controls: Buffered): void {
    const buffer = this.buffers.get(player);
    if (!buffer) this.replace(player, controls);
    else if (buffer.queue.push(controls) > MAX_BUFFERED_CONTROLS) {
      // A client that predicts sends empty controls between real ones, and a real one must not give way to those.
      const { queue } = buffer;
      const oldest = queue.findIndex(
        ({ payload }, i) => i < MAX_BUFFERED_CONTROLS && samePresses(payload, queue[i + 1].payload),
      );
      const at = Math.max(0, oldest);
      const [dropped, next] = queue.slice(at);
      queue.splice(at, 2, { ...next, payload: next.payload ?? dropped.payload });
    }
  }

  replace(player: number, controls: Buffered): void {
    this.buffers.set(player, { queue: [controls], ticks: 0 });
  }

  forget(player: number): void {
    this.buffers.delete(player);
  }

  /** Drops what a connection that has gone sent ahead, whose ids the next one would take for its own. */
  forgetUnanswered(player: number): void {
    if (this.buffers.get(player)?.queue.some(({ id }) => id !== undefined)) this.forget(player);
  }

  take(acknowledge: (player: number, id: number, drawnTime: number | undefined) => void): Map<number, Payload> {
    const taken = new Map<number, Payload>();
    const { buffers } = this;
    if (buffers.size) this.buffers = new Map();
    for (const [player, buffer] of buffers) {
      const { queue } = buffer;
      let { id, payload, drawnTime } = queue.shift() as Buffered;
      if (
        ++buffer.ticks >= SLACK_TICKS &&
        queue.length &&
        (!queue[0].payload || !payload || sameValue(payload, queue[0].payload))
      ) {
        // Two controls that say the same become one, which takes a tick of delay away and loses no press.
        const next = queue.shift() as Buffered;
        id = next.id;
        drawnTime = next.drawnTime;
        payload ??= next.payload;
        buffer.ticks = 0;
      }
      if (payload) taken.set(player, payload);
      if (id !== undefined) acknowledge(player, id, drawnTime);
      if (queue.length) this.buffers.set(player, buffer);
    }
    return taken;
  }
}
