/** For `games`: `duel` has no ticks and secret replays. `sprint` ticks, ranks low scores first, and shows its replays. */
export const CONTESTS = import.meta.dirname;
