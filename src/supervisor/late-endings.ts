import type { Clock } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import { resultsOf } from '../host/protocol/appends.js';
import type { Fenced } from '../store/journal/fencing.js';
import type { LateEnding } from '../store/journal/queries.js';
import type { Store } from '../store/store.js';
import type { Effect } from '../world/engine/effect.js';
import type { Ending } from '../world/journal/records.js';

const RETRY_MS = 1000;

/**
 * Stores the ends of worlds that no journal record carries, and tries again while the store fails. No world can start
 * meanwhile, so at most those that were running wait here.
 */
export class LateEndings {
  /** By id. */
  readonly unstored = new Set<number>();
  private readonly waiting = new Map<LateEnding, () => void>();
  private closed = false;

  constructor(private readonly deps: { readonly store: Store; readonly clock: Clock; readonly log: Log }) {}

  add(world: Fenced, game: string, { cause, reason }: Ending, unstored: readonly Effect[] = []): void {
    this.unstored.add(world.world);
    this.attempt({ ...world, game, ending: { cause, reason }, ...resultsOf(unstored) }, true);
  }

  /** Tries those that wait one last time. */
  close(): void {
    this.closed = true;
    for (const [late, cancel] of this.waiting) {
      cancel();
      this.attempt(late, true);
    }
  }

  private attempt(late: LateEnding, complain: boolean): void {
    const { store, clock, log } = this.deps;
    this.waiting.delete(late);
    store.query('endLate', late).then(
      () => this.unstored.delete(late.world),
      (error) => {
        if (complain) log.error(`The end of world ${late.world} could not be stored: ${messageOf(error)}`);
        if (!this.closed)
          this.waiting.set(
            late,
            clock.after(RETRY_MS, () => this.attempt(late, false)),
          );
      },
    );
  }
}
