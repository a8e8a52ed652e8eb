import type { Payload } from '../game/values.js';
import type { Clock } from '../wire/clock.js';

/** Sends a seat's newest controls, at most once a tick. The first after a pause leave at once. */
export class ControlSender {
  private newest: Payload | undefined;
  private due = -Infinity;
  private cancel: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly transmit: (controls: Payload | undefined) => void,
  ) {}

  set(controls: Payload, tickMs: number): void {
    this.newest = controls;
    const now = this.clock.now();
    const send = (): void => {
      const payload = this.newest;
      this.stop();
      // Counting from when they were due keeps a steady caller at one a tick, however late timers fire.
      this.due = (this.clock.now() - this.due < tickMs ? this.due : this.clock.now()) + tickMs;
      this.transmit(payload);
    };
    if (now >= this.due) send();
    else this.cancel ??= this.clock.after(this.due - now, send);
  }

  stop(): void {
    this.cancel?.();
    this.cancel = undefined;
    this.newest = undefined;
  }
}
