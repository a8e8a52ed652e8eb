import type { Payload } from '../../game/schema/values.js';
import type { RowValues } from '../../wire/frames/client-state.js';

/** A moment that the client drew. Without `tables`, it has drawn none, and goes by its newest state. */
export interface Drawn {
  readonly time: number;
  readonly tables?: readonly (readonly RowValues[])[];
}

/** Controls, and what the player was looking at when they gave them. */
export interface GivenControls {
  readonly payload: Payload | undefined;
  readonly drawn: Drawn;
}

/** The controls that wait for the next tick: the newest, with any press that has come and gone since the last. */
export class NextControls {
  waiting: GivenControls | undefined;
  /** The newest controls, when they let go of a press that has yet to be sent. They follow it. */
  #release: GivenControls | undefined;

  set(given: GivenControls): void {
    const before = this.waiting?.payload ?? {};
    const payload = { ...given.payload };
    this.#release = undefined;
    for (const name in before) {
      if (before[name] !== true || payload[name]) continue;
      payload[name] = true;
      this.#release = given;
    }
    this.waiting = { ...given, payload };
  }

  take(): GivenControls | undefined {
    const { waiting } = this;
    this.waiting = this.#release;
    this.#release = undefined;
    return waiting;
  }
}
