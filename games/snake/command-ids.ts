/** Ten seconds. A client chooses its ids, and so could otherwise have a line logged for each datagram. */
const MOVES_BETWEEN_REPORTS = 50;

/** One client's rising ids. It repeats a command to beat loss, so an id that never came was lost every time. */
export class CommandIds {
  private last: number | undefined;
  private received = 0;
  private lost = 0;
  private reported = 0;
  private quietMoves = 0;

  constructor(private readonly log: (message: string) => void) {}

  isNew(id: number): boolean {
    if (this.last !== undefined && id <= this.last) return false;
    this.lost += id - (this.last ?? id - 1) - 1;
    this.last = id;
    this.received++;
    if (this.quietMoves <= 0) this.report();
    return true;
  }

  moved(): void {
    if (--this.quietMoves <= 0) this.report();
  }

  /** Logs the total loss, if it has grown. */
  report(): void {
    const { lost, received } = this;
    if (lost === this.reported) return;
    this.reported = lost;
    this.quietMoves = MOVES_BETWEEN_REPORTS;
    this.log(`packet loss: ${lost} of ${lost + received} commands (${Math.round((100 * lost) / (lost + received))}%)`);
  }
}
