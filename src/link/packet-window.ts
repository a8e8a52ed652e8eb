export const REPLAY_WINDOW = 1024;

/** Remembers which of the newest packet numbers were received. An older number counts as seen. */
export class PacketWindow {
  newest = -1;
  /** Bit `i` is set if packet `newest - 1 - i` was received. */
  before = 0;
  readonly #seen = new Uint8Array(REPLAY_WINDOW);

  /** Returns false for a number that was seen before. */
  accept(number: number): boolean {
    if (number <= this.newest - REPLAY_WINDOW || this.#has(number)) return false;
    for (let skipped = Math.max(this.newest + 1, number - REPLAY_WINDOW); skipped < number; skipped++) {
      this.#seen[skipped % REPLAY_WINDOW] = 0;
    }
    this.#seen[number % REPLAY_WINDOW] = 1;
    const ahead = number - this.newest;
    if (ahead > 0) {
      this.before = ahead > 32 || this.newest < 0 ? 0 : (((this.before << 1) | 1) << (ahead - 1)) >>> 0;
      this.newest = number;
    } else if (ahead >= -32) this.before = (this.before | (1 << (-1 - ahead))) >>> 0;
    return true;
  }

  #has(number: number): boolean {
    return number >= 0 && number <= this.newest && this.#seen[number % REPLAY_WINDOW] === 1;
  }
}
