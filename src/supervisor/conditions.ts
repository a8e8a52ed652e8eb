import type { Clock } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import type { Store } from '../store/store.js';
import type { Condition, LocalWorldHandle } from './handles/local-world-handle.js';

/** How long after an upgrade a world that pauses goes back to its old code. */
export const PROBATION_MS = 60_000;
/** Reloads may follow each other within that time. A world can go back through so many. */
export const MAX_PREVIOUS = 8;
export const DEFAULT_PAUSE_SECONDS = 3600;

export interface ConditionsDeps {
  readonly store: Store;
  readonly clock: Clock;
  readonly log: Log;
  /** How long a world stays paused before it ends, unless it is lasting. */
  readonly pauseSeconds?: number;
}

/** Stores each world's condition, and keeps its two time limits. They start afresh when a world comes from the store. */
export class Conditions {
  private readonly timers = new Map<LocalWorldHandle, Partial<Record<'pause' | 'previous', () => void>>>();

  constructor(private readonly deps: ConditionsDeps) {}

  get pauseSeconds(): number {
    return this.deps.pauseSeconds ?? DEFAULT_PAUSE_SECONDS;
  }

  async read(id: number): Promise<Condition> {
    return JSON.parse((await this.deps.store.query('condition', id)) ?? '{}');
  }

  /** Gives a world the condition that is stored for it. */
  take(world: LocalWorldHandle, next: Condition): void {
    const { clock } = this.deps;
    const { condition: last } = world;
    const timers = this.timers.get(world) ?? {};
    world.condition = next;
    if (!next.pause !== !last.pause) {
      timers.pause?.();
      const end = (): unknown => world.condition.pause && !world.isLasting && world.stop(world.condition.pause.ending);
      timers.pause = next.pause && clock.after(this.pauseSeconds * 1000, end);
    }
    if (next.previous !== last.previous) {
      timers.previous?.();
      const trust = (): void => this.change(world, { previous: undefined });
      timers.previous = next.previous ? clock.after(PROBATION_MS, trust) : undefined;
    }
    if (timers.pause || timers.previous) this.timers.set(world, timers);
    else this.timers.delete(world);
  }

  /** The write keeps its place among the world's journal records. */
  change(world: LocalWorldHandle, changes: Condition): void {
    const { store, log } = this.deps;
    const { id, fence, condition: last } = world;
    const stored = JSON.stringify({ ...last, ...changes });
    if (world.ending || stored === JSON.stringify(last)) return;
    this.take(world, { ...last, ...changes });
    if (id === undefined) return;
    store
      .query('setCondition', { world: id, fence }, stored)
      .catch((error) => log.warn(`${world.name}: Whether it is paused could not be stored: ${messageOf(error)}`));
  }

  /** Has the store know whether a world that runs is lasting. If this fails, the world's next epoch tries again. */
  noteLasting(world: LocalWorldHandle): void {
    const { id, fence, isLasting } = world;
    if (isLasting === world.isStoredAsLasting) return;
    this.deps.store.query('setLasting', { world: id as number, fence }, isLasting).then(
      () => (world.isStoredAsLasting = isLasting),
      () => {},
    );
  }

  forget(world: LocalWorldHandle): void {
    for (const cancel of Object.values(this.timers.get(world) ?? {})) cancel?.();
    this.timers.delete(world);
  }
}
