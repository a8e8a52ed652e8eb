import type { QueueConfig } from '../../game/schema/schema.js';

export interface Waiter {
  readonly rating: number;
  /** When they began to wait. */
  readonly since: number;
}

/** What someone accepts after their wait so far. */
export function requirementsOf(config: QueueConfig, waitedMs: number): { needed: number; ratingGap: number } {
  return {
    needed: waitedMs >= config.fillMs ? config.minSize : config.size,
    ratingGap: config.ratingGap + config.widenPerSecond * Math.floor(waitedMs / 1000),
  };
}

/** Where the `size` neighbours begin that include the one at `index` and are closest in rating, within `gap`. */
function closest(byRating: readonly Waiter[], index: number, size: number, gap: number): number | undefined {
  let best: { start: number; spread: number } | undefined;
  for (let start = Math.max(0, index - size + 1); start <= index && start + size <= byRating.length; start++) {
    const spread = byRating[start + size - 1].rating - byRating[start].rating;
    if (spread <= gap && (!best || spread < best.spread)) best = { start, spread };
  }
  return best?.start;
}

/**
 * The matches that can be made now. Whoever has waited longest chooses first, by their own requirements, so an unusual
 * rating is met in the end even by newcomers. `waiters` are in the order that they came.
 */
export function groupsOf<Item extends Waiter>(waiters: readonly Item[], config: QueueConfig, now: number): Item[][] {
  const byRating = waiters.toSorted((a, b) => a.rating - b.rating);
  const places = (): Map<Item, number> => new Map(byRating.map((waiter, index) => [waiter, index]));
  const groups: Item[][] = [];
  let indexOf = places();
  for (const waiter of waiters) {
    const index = indexOf.get(waiter);
    if (index === undefined) continue;
    const { needed, ratingGap } = requirementsOf(config, now - waiter.since);
    for (let size = Math.min(config.size, byRating.length); size >= needed; size--) {
      const start = closest(byRating, index, size, ratingGap);
      if (start === undefined) continue;
      groups.push(byRating.splice(start, size));
      indexOf = places();
      break;
    }
  }
  return groups;
}
