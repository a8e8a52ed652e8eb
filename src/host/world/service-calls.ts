import type { Clock } from '../../base/clock.js';
import { drain } from '../../game/tables/bag.js';
import type { Outcome, Step } from '../../world/engine/step.js';
import type { Call, WorldState } from '../../world/engine/world-state.js';
import type { JournalWriter } from '../../world/journal/journal-writer.js';

/** Whoever reaches the outside for a world. */
export interface ServiceCaller {
  readonly clock: Clock;
  /** Runs `done` later, at most once. When `wanted` no longer holds, there is no need to try again. */
  call(data: WorldState, call: Call, wanted: () => boolean, done: (outcome: Outcome) => void): void;
}

/** Makes a world's calls to its game's services, each only once the step that asked for it is committed. */
export class ServiceCalls {
  private unfinished = 0;
  private stopped = false;

  constructor(
    private readonly data: WorldState,
    private readonly journal: JournalWriter,
    private readonly caller: ServiceCaller,
    private readonly deliver: (result: Step) => void,
  ) {
    // A call with no result in the journal may or may not have been made, so it is made again.
    data.newCalls.splice(0, Infinity, ...data.calls.values());
  }

  get arePending(): boolean {
    return !this.stopped && this.unfinished + this.data.newCalls.length > 0;
  }

  startNew(): void {
    for (const call of drain(this.data.newCalls)) {
      this.unfinished++;
      this.journal.afterCommit(() => this.make(call), true);
    }
  }

  /** From now on nothing is tried, and no result is delivered. */
  stop(): void {
    this.stopped = true;
  }

  private make(call: Call): void {
    if (this.stopped) return;
    const done = (outcome: Outcome): void => {
      this.unfinished--;
      if (!this.stopped) this.deliver({ kind: 'result', call: call.id, outcome });
    };
    if (call.outcome) this.caller.clock.after(0, () => done(call.outcome as Outcome));
    else this.caller.call(this.data, call, () => !this.stopped, done);
  }
}
