import type { Clock } from '../../base/clock.js';
import { type GivenControls, NextControls } from './next-controls.js';

/** Sends a seat's controls, at most once a tick. The first after a pause leave at once. */
export class ControlSender {
  #next = new NextControls();
  #due = -Infinity;
  #cancel: (() => void) | undefined;
  readonly #clock: Clock;
  readonly #transmit: (controls: GivenControls) => void;

  constructor(clock: Clock, transmit: (controls: GivenControls) => void) {
    this.#clock = clock;
    this.#transmit = transmit;
  }

  set(controls: GivenControls, tickMs: number): void {
    this.#next.set(controls);
    const now = this.#clock.now();
    const send = (): void => {
      const given = this.#next.take() as GivenControls;
      const at = this.#clock.now();
      // Counting from when they were due keeps a steady caller at one a tick, however late timers fire.
      this.#due = (at - this.#due < tickMs ? this.#due : at) + tickMs;
      this.#cancel?.();
      this.#cancel = this.#next.waiting && this.#clock.after(this.#due - at, send);
      this.#transmit(given);
    };
    if (now >= this.#due) send();
    else this.#cancel ??= this.#clock.after(this.#due - now, send);
  }

  stop(): void {
    this.#cancel?.();
    this.#cancel = undefined;
    this.#next = new NextControls();
  }
}
