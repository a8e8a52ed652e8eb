export const REPLAY_WINDOW = 1024;

/** Remembers which of the newest packet numbers were received. An older number counts as seen. */
export class PacketWindow {
  newest = -1;
  readonly #seen = new Uint8Array(REPLAY_WINDOW);

  /** Returns false for a number that was seen before. */
  accept(number: number): boolean {
    if (number <= this.newest - REPLAY_WINDOW || this.#has(number)) return false;
    for (let skipped = Math.max(this.newest + 1, number - REPLAY_WINDOW); skipped < number; skipped++) {
      this.#seen[skipped % REPLAY_WINDOW] = 0;
    }
    this.#seen[number % REPLAY_WINDOW] = 1;
    this.newest = Math.max(this.newest, number);
    return true;
  }

  #has(number: number): boolean {
    return number >= 0 && number <= this.newest && this.#seen[number % REPLAY_WINDOW] === 1;
  }

  /** Bit `i` is set if packet `newest - 1 - i` was received. */
  get before(): number {
    let bits = 0;
    for (let i = 0; i < 32; i++) if (this.#has(this.newest - 1 - i)) bits |= 1 << i;
    return bits >>> 0;
  }
}
