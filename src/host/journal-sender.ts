import type { Clock } from '../base/clock.js';
import { endOfPeriod, type Written } from '../world/journal/journal-writer.js';
import type { HostWrite } from './protocol/appends.js';
import type { CommitLoad, StoredAs } from './protocol/messages.js';
import type { HostedWorld } from './world/hosted-world.js';

/** Far more commits than come between two reports, unless nobody takes the reports. */
const MAX_TIMINGS = 4096;

export interface JournalParent {
  readonly clock: Clock;
  /** Runs a batch in which nothing else happens. */
  wake(): void;
  /** Hears of a world's first answer, and of each that differs from the one before. */
  durable(world: HostedWorld, failure: string | undefined): void;
  /** Gives a world an answer that something may be waiting for. */
  stored(world: HostedWorld, isTaken: boolean): void;
}

/** Gathers records into writes, and gives each world the store's answer. Records that nothing waits for are held to the end of their period, since a commit costs much the same for ten as for a thousand. */
export class JournalSender {
  /** How many writes have left. */
  count = 0;
  private readonly places = new WeakMap<HostedWorld, StoredAs & { wasTaken?: boolean }>();
  private writes: HostWrite[] = [];
  private worlds: HostedWorld[] = [];
  /** Oldest first. Each world bounds its own records. */
  private readonly inFlight: { readonly worlds: HostedWorld[]; readonly sentAt: number }[] = [];
  private readonly commitsMs: number[] = [];
  /** When the records must leave. */
  private due = Infinity;
  private cancelWake: (() => void) | undefined;
  private hasFailed: boolean | undefined;

  constructor(private readonly parent: JournalParent) {}

  get size(): number {
    return this.writes.length;
  }

  /** Whether the records are to leave now, if the host has nothing more to do before `nextTick`. If not, it will be woken. */
  isDue(nextTick: number): boolean {
    const { clock, wake } = this.parent;
    if (this.due <= Math.max(nextTick, clock.now())) return true;
    this.cancelWake ??= clock.after(Math.ceil(this.due - clock.now()) + 1, wake);
    return false;
  }

  open(world: HostedWorld, { id, fence }: StoredAs): void {
    this.places.set(world, { id, fence });
  }

  add(world: HostedWorld, written: Written): void {
    const { id, fence } = this.places.get(world) as StoredAs;
    const { record, effects, names, ending, rewoundTo, isRoutine, unwrittenSince } = written;
    const { epoch, game } = world;
    // A world takes its regular checkpoint right after it has written the steps that lead to it.
    const canWait = isRoutine || (record.kind === 'checkpoint' && this.worlds.at(-1) === world && !effects.length);
    const due = canWait ? endOfPeriod(unwrittenSince ?? this.parent.clock.now()) : -Infinity;
    this.due = this.writes.length ? Math.min(this.due, due) : due;
    this.worlds.push(world);
    this.writes.push({
      world: id as number,
      fence,
      game: game.schema.id,
      savedAs: game.schema.savedAs,
      epoch,
      record,
      effects,
      names,
      ending,
      rewoundTo,
      isRoutine,
    });
  }

  take(): HostWrite[] {
    const { writes, worlds } = this;
    this.inFlight.push({ worlds, sentAt: this.parent.clock.now() });
    this.count++;
    this.cancelWake?.();
    this.cancelWake = undefined;
    this.writes = [];
    this.worlds = [];
    return writes;
  }

  /** Takes the answer to the oldest write: for each record whether it was taken, or why none was. */
  answered(taken: ArrayLike<boolean | number> | string): void {
    const { parent } = this;
    const { worlds, sentAt } = this.inFlight.shift() as (typeof this.inFlight)[number];
    const isError = typeof taken === 'string';
    this.hasFailed = isError;
    if (!isError && this.commitsMs.length < MAX_TIMINGS) this.commitsMs.push(parent.clock.now() - sentAt);
    for (const [i, world] of worlds.entries()) {
      const isTaken = !isError && !!taken[i];
      const place = this.places.get(world) as { wasTaken?: boolean };
      if (place.wasTaken !== isTaken) {
        const failure = isError ? taken : 'an earlier record is missing, or another node has the world';
        parent.durable(world, isTaken ? undefined : failure);
      }
      place.wasTaken = isTaken;
      if (isTaken && world.game.schema.tickMs && world.isLive && !world.journal.needsAnswer) world.stored(true);
      else parent.stored(world, isTaken);
    }
  }

  /** How the writes have fared since this was last called. */
  takeLoad(): CommitLoad {
    const { hasFailed } = this;
    const waitMs = this.inFlight.length ? this.parent.clock.now() - this.inFlight[0].sentAt : 0;
    this.hasFailed = undefined;
    return { timesMs: this.commitsMs.splice(0), waitMs, hasFailed };
  }
}
