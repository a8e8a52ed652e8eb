import type { Clock } from '../../base/clock.js';
import { putToSleep } from '../../supervisor/hand-over.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import type { Seating } from '../seats/seating.js';
import { describe } from '../worlds/describe.js';

export const DEFAULT_SLEEP_SECONDS = 10;
/** How many worlds are stored at a time. Those that woke together would otherwise hold up all others' commits. */
const SLEEP_WIDTH = 32;

interface SleepDeps {
  readonly supervisor: Supervisor;
  readonly clock: Clock;
  readonly sleepSeconds?: number;
  /** A world has gone to sleep, and its calendar needs it at this Unix time. */
  alarm(wakeAt: number): void;
}

function maySleep(seating: Seating): boolean {
  const { world, facts } = seating;
  return seating.isLasting && facts.schema.sleep !== false && !!world?.durable && !world.paused && seating.isUnused;
}

/** Puts this server's lasting worlds to sleep, once they have been unused for a while. */
export class Sleep {
  /** Each unused world, with what cancels its timer. */
  private readonly unused = new Map<Seating, () => void>();
  /** Those whose time has come, each with how many requests it had had when its timer began. */
  private readonly due = new Map<Seating, number>();
  private readonly falling = new Map<number, Promise<void>>();
  private readonly afterMs: number;
  private isStopped = false;

  constructor(private readonly deps: SleepDeps) {
    this.afterMs = (deps.sleepSeconds ?? DEFAULT_SLEEP_SECONDS) * 1000;
  }

  /** For a world of which anything has changed. */
  consider(seating: Seating): void {
    if (this.isStopped || !maySleep(seating)) return this.forget(seating);
    if (this.unused.has(seating)) return;
    const { asked } = (seating.world as LocalWorldHandle).requests;
    const ring = (): void => {
      this.due.set(seating, asked);
      this.takeDue();
    };
    this.unused.set(seating, this.deps.clock.after(this.afterMs, ring));
  }

  forget(seating: Seating): void {
    this.unused.get(seating)?.();
    this.unused.delete(seating);
    this.due.delete(seating);
  }

  /** Settles when a world that is on its way to sleep has got there, or has stayed awake. */
  fallingAsleep(id: number): Promise<void> | undefined {
    return this.falling.get(id);
  }

  stop(): void {
    this.isStopped = true;
    for (const seating of this.unused.keys()) this.forget(seating);
  }

  private takeDue(): void {
    for (const [seating, asked] of this.due) {
      if (this.falling.size >= SLEEP_WIDTH) return;
      const world = seating.world as LocalWorldHandle;
      const { requests, isRunning, nextLevel } = world;
      this.forget(seating);
      if (requests.asked !== asked || requests.answered !== asked || !isRunning || nextLevel) this.consider(seating);
      else this.falling.set(world.id as number, this.fall(seating, world));
    }
  }

  private async fall(seating: Seating, world: LocalWorldHandle): Promise<void> {
    const { supervisor, alarm } = this.deps;
    seating.setSleeping(true);
    const wakeAt = await putToSleep(supervisor, world, this.afterMs, () => {
      const info = describe(seating);
      const isVacant = !seating.isPrivate && info.open && info.seats > 1 && info.players < info.seats;
      return { summary: JSON.stringify(info), isVacant };
    });
    this.falling.delete(world.id as number);
    seating.setSleeping(false);
    if (wakeAt !== undefined) alarm(wakeAt);
    this.takeDue();
  }
}
