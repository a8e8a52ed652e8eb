/** A view may go this many pixels past the board's edge, so that a player there is clear of what lies over the board. */
export const OVERSHOOT = 190;

/** Where the board's edge goes on one axis of a screen that follows `focus`. All are in pixels. */
export function followingOffset(screen: number, board: number, focus: number): number {
  return Math.max(screen - board - OVERSHOOT, Math.min(OVERSHOOT, screen / 2 - focus));
}
