import { messageOf } from '../../base/errors.js';
import { silently } from '../../base/silently.js';
import { copyValue, type Payload } from '../../game/schema/values.js';
import { attempt, ruleThatThrew } from '../../world/engine/attempt.js';
import { cutReason } from '../../world/engine/loaded-game.js';
import { type SavedResources, UndoFailed } from '../../world/engine/resources.js';
import type { Seated } from '../../world/engine/roster.js';
import { recordOf } from '../../world/engine/saved-record.js';
import type { Simulation } from '../../world/engine/simulation.js';
import { isRefusable, type Step } from '../../world/engine/step.js';
import type { JournalWriter } from '../../world/journal/journal-writer.js';
import { recover } from '../../world/journal/recover.js';
import type { GameFailure } from '../protocol/failures.js';

/** How long after a failure each step saves the resources that it uses, so that no player can cause replay upon replay. */
const CAREFUL_MS = 60_000;

export const gameFailed = (error: unknown): string => `The game failed: ${messageOf(error)}`;

export interface StepsParent {
  readonly journal: JournalWriter;
  readonly level: Uint8Array;
  readonly endsOnError: boolean;
  readonly savesNothing: boolean;
  failed(rule: string, outcome: GameFailure['outcome'], error: unknown, step?: Step): void;
  /** Tells the watchdog that the world is not stuck. */
  working(): void;
}

/** Runs one world's steps, and journals as much of each as did not throw. */
export class StepRunner {
  /** By the world's time. */
  private carefulUntil = -Infinity;

  constructor(
    private readonly simulation: Simulation,
    private readonly parent: StepsParent,
  ) {
    simulation.data.resources.areUndone = !parent.endsOnError;
  }

  /** Returns the reason if the step was turned down. */
  run(step: Step): string | undefined {
    const { simulation, parent } = this;
    const { resources, time, effects } = simulation.data;
    if (parent.endsOnError || step.kind === 'start') return this.runOrEnd(step);
    if (resources.size)
      resources.rewind = time >= this.carefulUntil && parent.journal.canReplay ? this.rewind : undefined;
    const { ran, rejection, thrown } = attempt(simulation, step);
    for (const failure of thrown) {
      this.carefulUntil = time + CAREFUL_MS;
      parent.failed(failure.rule, ran || isRefusable(step) ? 'undone' : 'paused', failure.error, failure.step);
    }
    if (!ran) return cutReason(gameFailed(thrown[0].error));
    if (parent.savesNothing) effects.push(...effects.splice(0).filter(({ kind }) => kind !== 'save'));
    parent.journal.note(ran);
    return rejection;
  }

  /** Runs a step for `look` to see, and undoes it. Returns the reason if it threw. */
  rehearse(step: Step, look: () => void): string | undefined {
    const { simulation, parent } = this;
    const { resources } = simulation.data;
    Object.assign(resources, { areUndone: true, rewind: undefined });
    try {
      silently(() => simulation.apply(step, undefined, look));
      return undefined;
    } catch (error) {
      if (error instanceof UndoFailed) throw error;
      // A join that throws is refused, and so never runs for real. A leave does, and is reported then.
      if (isRefusable(step)) parent.failed(ruleThatThrew(simulation, step), 'undone', error, step);
      return cutReason(gameFailed(error));
    } finally {
      resources.areUndone = !parent.endsOnError;
    }
  }

  /** A player's stored record as it would be if they left now, if the world has it. */
  recordAfterLeaving(seated: Seated, runsLeave = true): Payload | undefined {
    if (seated.lacksSaved) return undefined;
    const record = (): Payload => copyValue(recordOf(seated, this.simulation.data.game.schema.version));
    let after = record();
    if (runsLeave)
      this.rehearse({ kind: 'leave', player: seated.player }, () => {
        after = record();
      });
    return after;
  }

  /** The step that ends a world is in its journal, so that a replay throws too. */
  private runOrEnd(step: Step): string | undefined {
    const { simulation, parent } = this;
    let rejection: string | undefined;
    try {
      rejection = simulation.apply(step);
    } catch (error) {
      parent.failed(ruleThatThrew(simulation, step), 'ended', error, step);
      parent.journal.note(step, true);
      return cutReason(gameFailed(error));
    }
    parent.journal.note(step);
    return rejection;
  }

  private readonly rewind = (): SavedResources => {
    const { level, journal } = this.parent;
    const stored = { level, records: journal.replayable() };
    const { simulation, warnings } = silently(() =>
      recover(this.simulation.data.game, stored, () => this.parent.working()),
    );
    try {
      if (warnings.length) throw new Error(warnings[0]);
      return simulation.data.resources.save();
    } finally {
      simulation.dispose();
    }
  };
}
