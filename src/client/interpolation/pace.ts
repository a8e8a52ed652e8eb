/** A move this many times faster than the table's rows have kept up for two ticks running is a teleport. */
const TELEPORT_FACTOR = 4;

/** How fast the rows of one table are known to move, by which motion is told from a teleport. */
export class Pace {
  /** In distance a tick. It is 0 until a row has kept up a speed. */
  top = 0;

  /** Takes a row's moves in two ticks running, and returns whether it kept up its speed. */
  note(earlier: number, later: number): boolean {
    const kept = later < 2 * earlier && earlier < 2 * later;
    if (kept) this.top = Math.max(this.top, later);
    return kept;
  }

  isTeleport(move: number): boolean {
    return move > TELEPORT_FACTOR * this.top;
  }
}
