import { type Cause, type ClientAddress, Limits } from '../../../lobby/limits/limits.js';
import type { WorkerStatus } from '../messages.js';

/** The limits in a socket worker. The server counts its refusals, and tells the log of them. */
export class WorkerLimits extends Limits {
  private readonly untold = new Map<Cause, [cause: Cause, from: ClientAddress | undefined, count: number]>();

  override count(cause: Cause, from: ClientAddress | undefined): void {
    const refusals = this.untold.get(cause);
    if (refusals) refusals[2]++;
    else this.untold.set(cause, [cause, from, 1]);
  }

  takeRefusals(): WorkerStatus['refusals'] {
    const refusals = [...this.untold.values()];
    this.untold.clear();
    return refusals;
  }
}
