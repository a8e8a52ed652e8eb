import type { Clock } from '../../base/clock.js';

/** A turn of the event loop begins no send once it has sent this much. */
const TURN_BYTES = 128 * 1024;
/** What any send counts for, since even a short one costs a message to another process and a system call. */
const LEAST_BYTES = 1024;

/** Sends something, and returns its length. */
export type Send = () => number;

/** Keeps sends to a number of bytes a second. Those that must wait take turns by client. */
export class Pacer {
  private readonly waiting = new Map<object, Send[]>();
  /** The bytes whose time has not passed yet. */
  private owed = 0;
  private cancelWait: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly bytesPerSecond: number,
  ) {}

  waitingFor(client: object): number {
    return this.waiting.get(client)?.length ?? 0;
  }

  /** Sends at once if it may. The caller must limit what waits. */
  add(client: object, send: Send): void {
    this.waiting.set(client, [...(this.waiting.get(client) ?? []), send]);
    this.run();
  }

  remove(client: object): void {
    this.waiting.delete(client);
  }

  private run(): void {
    const { waiting } = this;
    for (const [client, [send, ...later]] of waiting) {
      if (this.owed >= TURN_BYTES) break;
      waiting.delete(client);
      if (later.length) waiting.set(client, later);
      const bytes = send();
      this.owed += Math.max(LEAST_BYTES, bytes);
    }
    const { owed } = this;
    if (!owed) return;
    this.cancelWait ??= this.clock.after((1000 * owed) / this.bytesPerSecond, () => {
      this.cancelWait = undefined;
      this.owed -= owed;
      this.run();
    });
  }

  stop(): void {
    this.waiting.clear();
    this.cancelWait?.();
  }
}
