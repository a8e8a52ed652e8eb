import type { QueueConfig } from '../../game/schema/schema.js';
import { requirementsOf, type Waiter } from './rating-groups.js';

/** One who waits alone, or a party. Its `rating` is the mean of its members'. */
export interface Entrant extends Waiter {
  readonly size: number;
}

/** How many placings one search tries, for a match and then for its fairest teams. */
const MAX_PLACINGS = 2000;

const sizeOf = (entrants: readonly Entrant[]): number => entrants.reduce((sum, { size }) => sum + size, 0);

/** How far the strongest team's mean rating is from the weakest's. */
function unfairness(teams: readonly (readonly Entrant[])[]): number {
  const means = teams.map((team) => team.reduce((sum, { rating, size }) => sum + rating * size, 0) / sizeOf(team));
  return Math.max(...means) - Math.min(...means);
}

/** The entrants in teams of at most these sizes, none of them empty, with ratings as even as can be found. */
function fairestTeams<Item extends Entrant>(entrants: readonly Item[], sizes: readonly number[]): Item[][] | undefined {
  const ordered = entrants.toSorted((a, b) => b.size - a.size || b.rating - a.rating);
  const teams: Item[][] = sizes.map(() => []);
  const strength = (team: number): number =>
    teams[team].reduce((sum, { rating, size }) => sum + rating * size, 0) / sizes[team];
  /** With too few to fill the teams, their sizes are evened out before their ratings are. */
  const shortfall = (): number => Math.max(...teams.map((team, i) => sizes[i] - sizeOf(team)));
  let best: { teams: Item[][]; shortfall: number; unfairness: number } | undefined;
  let placings = 0;
  const place = (index: number): void => {
    if (index === ordered.length) {
      if (teams.some((team) => !team.length)) return;
      const found = { shortfall: shortfall(), unfairness: unfairness(teams) };
      if (!best || (found.shortfall - best.shortfall || found.unfairness - best.unfairness) < 0)
        best = { ...found, teams: teams.map((team) => [...team]) };
      return;
    }
    // The weakest team is tried first, so the first result is fair already, should the search be cut short.
    for (const team of [...sizes.keys()].sort((a, b) => strength(a) - strength(b))) {
      if (sizeOf(teams[team]) + ordered[index].size > sizes[team] || placings++ > MAX_PLACINGS) continue;
      teams[team].push(ordered[index]);
      place(index + 1);
      teams[team].pop();
    }
  };
  place(0);
  return best?.teams;
}

/** The largest match of at least `needed` that has the first entrant in it. Those who come earlier are preferred. */
function bestMatch<Item extends Entrant>(
  near: readonly Item[],
  sizes: readonly number[],
  needed: number,
  gap: number,
): Item[] | undefined {
  const room = [...sizes];
  const chosen: Item[] = [];
  let best: Item[] | undefined;
  let placings = 0;
  const extend = (from: number, upTo: number): boolean => {
    const isPlayable = room.every((left, team) => left < sizes[team]);
    if (isPlayable && sizeOf(chosen) >= Math.max(needed, sizeOf(best ?? []) + 1)) best = [...chosen];
    if (room.every((left) => !left)) return true;
    for (let i = from; i < upTo && placings < MAX_PLACINGS; i++) {
      const entrant = near[i];
      if (chosen.some(({ rating }) => Math.abs(rating - entrant.rating) > gap)) continue;
      for (const team of [...room.keys()].sort((a, b) => room[b] - room[a])) {
        if (room[team] < entrant.size || placings++ > MAX_PLACINGS) continue;
        room[team] -= entrant.size;
        chosen.push(entrant);
        if (extend(i + 1, near.length)) return true;
        chosen.pop();
        room[team] += entrant.size;
      }
    }
    return false;
  };
  extend(0, 1);
  return best;
}

/** The entrant at `index`, and then those nearest in rating: of each size, no more than a match could hold. */
function neighbours<Item extends Entrant>(
  byRating: readonly Item[],
  index: number,
  matchSize: number,
  gap: number,
): Item[] {
  const { rating } = byRating[index];
  const near = [byRating[index]];
  const counts = new Map<number, number>();
  const distance = (place: number): number => Math.abs((byRating[place]?.rating ?? Infinity) - rating);
  for (
    let low = index - 1, high = index + 1;
    Math.min(distance(low), distance(high)) <= gap && high - low < MAX_PLACINGS;
  ) {
    const entrant = byRating[distance(low) <= distance(high) ? low-- : high++];
    const players = (counts.get(entrant.size) ?? 0) + entrant.size;
    counts.set(entrant.size, players);
    if (players < 2 * matchSize) near.push(entrant);
  }
  return near;
}

/**
 * The matches that can be made now, each as its teams. A game without teams has one, of the match's size. Whoever has
 * waited longest chooses first, as in `groupsOf`.
 */
export function matchesOf<Item extends Entrant>(
  entrants: readonly Item[],
  config: QueueConfig,
  now: number,
): Item[][][] {
  const sizes = config.teams ?? [config.size];
  let byRating = entrants.toSorted((a, b) => a.rating - b.rating);
  const matches: Item[][][] = [];
  for (const entrant of entrants) {
    const index = byRating.indexOf(entrant);
    if (index < 0) continue;
    const { needed, ratingGap } = requirementsOf(config, now - entrant.since);
    const near = neighbours(byRating, index, config.size, ratingGap);
    const match = sizeOf(near) >= needed ? bestMatch(near, sizes, needed, ratingGap) : undefined;
    const teams = match && fairestTeams(match, sizes);
    if (!teams) continue;
    matches.push(teams);
    byRating = byRating.filter((other) => !match.includes(other));
  }
  return matches;
}
