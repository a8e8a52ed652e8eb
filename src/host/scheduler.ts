import type { Clock } from '../base/clock.js';

/** After a stall, a phase makes up at most this many ticks. The rest of the lost time stays lost. */
export const MAX_CATCH_UP = 5;
/** When each phase is due, as a share of the tick after the first. */
const OFFSETS = [0, 0.5, 0.25, 0.75];
/** A further phase is begun only when the others hold this many worlds each. */
const WORLDS_PER_PHASE = 128;

interface Phase<Item> {
  readonly items: Set<Item>;
  due: number;
  cancel: () => void;
  run: () => void;
}

/** Ticks worlds on a fixed timestep. Those with the same tick share a few phases, each of which makes one batch. */
export class Scheduler<Item> {
  private readonly phases = new Map<number, Phase<Item>[]>();

  constructor(
    private readonly clock: Clock,
    private readonly tick: (items: ReadonlySet<Item>, lateMs: number) => void,
  ) {}

  /** When the next tick is due, among those whose length passes `counts`. */
  nextDue(counts: (tickMs: number) => boolean): number {
    let due = Infinity;
    for (const [tickMs, phases] of this.phases)
      if (counts(tickMs)) for (const phase of phases) due = Math.min(due, phase.due);
    return due;
  }

  /** Runs at once the next phase whose tick passes `counts`, if it is due within so long. Its later ticks do not move. */
  hurry(withinMs: number, counts: (tickMs: number) => boolean): void {
    const due = this.nextDue(counts);
    if (due > this.clock.now() + withinMs) return;
    const phase = [...this.phases.values()].flat().find((each) => each.due === due);
    phase?.cancel();
    phase?.run();
  }

  /** Starts ticking an item. The result stops it. */
  add(item: Item, tickMs: number): () => void {
    const phases = this.phases.get(tickMs) ?? [];
    this.phases.set(tickMs, phases);
    const emptiest = phases.toSorted((a, b) => a.items.size - b.items.size).at(0);
    const fits = emptiest && (emptiest.items.size < WORLDS_PER_PHASE || phases.length >= OFFSETS.length);
    const phase = fits ? emptiest : this.begin(phases, tickMs);
    phase.items.add(item);
    return () => {
      if (!phase.items.delete(item) || phase.items.size) return;
      phase.cancel();
      phases.splice(phases.indexOf(phase), 1);
    };
  }

  private begin(phases: Phase<Item>[], tickMs: number): Phase<Item> {
    const due = phases.length ? phases[0].due + tickMs * OFFSETS[phases.length] : this.clock.now() + tickMs;
    const phase: Phase<Item> = { items: new Set(), due, cancel: () => {}, run: () => {} };
    const wait = (): void => {
      phase.cancel = this.clock.after(phase.due - this.clock.now(), run);
    };
    const run = (): void => {
      const lateMs = this.clock.now() - phase.due;
      // One tick a timer, so that commands are still read while a host catches up.
      phase.due = Math.max(phase.due, this.clock.now() - (MAX_CATCH_UP - 1) * tickMs) + tickMs;
      try {
        this.tick(phase.items, lateMs);
      } finally {
        // A host outlives an uncaught exception, and its watchdog sees nothing wrong in a phase that has stopped.
        if (phase.items.size) wait();
      }
    };
    phase.run = run;
    phases.push(phase);
    wait();
    return phase;
  }
}
