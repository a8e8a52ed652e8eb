import { drain } from '../game/bag.js';
import type { Clock } from '../wire/clock.js';
import type { Journal } from './journal.js';
import { callService } from './outside.js';
import type { Step } from './step.js';
import type { Call, WorldData } from './world-data.js';

/** Makes a world's calls to its game's services, each only once the step that asked for it is committed. */
export class OpenCalls {
  private unfinished = 0;
  private stopped = false;

  constructor(
    private readonly data: WorldData,
    private readonly journal: Journal,
    private readonly clock: Clock,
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
      this.journal.afterCommit(() => void this.make(call), true);
    }
  }

  /** From now on nothing is tried, and no result is delivered. */
  stop(): void {
    this.stopped = true;
  }

  private async make(call: Call): Promise<void> {
    if (this.stopped) return;
    const outcome = await callService(this.data, call, this.clock, () => !this.stopped);
    this.unfinished--;
    if (!this.stopped) this.deliver({ kind: 'result', call: call.id, outcome });
  }
}
