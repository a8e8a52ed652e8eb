/** Seeded chance that is quick to start, since every input gets its own. */
export class Dice {
  constructor(private state: number) {}

  below(count: number) {
    this.state = (this.state + 0x9e3779b9) | 0;
    const a = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    const b = Math.imul(a ^ (a >>> 15), 0x735a2d97);
    return Math.floor((((b ^ (b >>> 15)) >>> 0) / 2 ** 32) * count);
  }

  oneIn(count: number) {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]) {
    return items[this.below(items.length)];
  }

  /** Mostly small, and now and then near `most`. */
  size(most: number) {
    return this.below(1 + (this.oneIn(64) ? most : Math.min(most, 24)));
  }

  bytes(length: number) {
    const bytes = Buffer.allocUnsafe(length);
    for (let i = 0; i < length; i++) bytes[i] = this.below(256);
    return bytes;
  }
}
