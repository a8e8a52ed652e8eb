import type { Random } from './api/world.js';
import { fillKeyStream } from './chacha.js';

const WORDS_PER_BLOCK = 64;

/** Each use of a world's seed has a stream of its own, so that one tells nothing of another. */
export const Stream = { rules: 0, rowIds: 1, name: 2 } as const;

const newBlock = (): DataView => new DataView(new ArrayBuffer(WORDS_PER_BLOCK * 4));

/** The first block of the ChaCha20 key stream for a seed. */
export function keyStream(seed: Uint8Array, stream: number): DataView {
  const block = newBlock();
  fillKeyStream(block, seed, stream, 0);
  return block;
}

/** The whole state is the seed and the count of 32-bit words `drawn`. */
export class SeededRandom implements Random {
  private block: DataView | undefined;
  private blockIndex = -1;

  constructor(
    private readonly seed: Uint8Array,
    public drawn = 0,
  ) {}

  /** Goes back to an earlier count of words. */
  rewind(drawn: number): void {
    this.drawn = drawn;
  }

  private word(): number {
    const index = Math.floor(this.drawn / WORDS_PER_BLOCK);
    this.block ??= newBlock();
    if (index !== this.blockIndex) fillKeyStream(this.block, this.seed, Stream.rules, index);
    this.blockIndex = index;
    return this.block.getUint32((this.drawn++ % WORDS_PER_BLOCK) * 4, true);
  }

  private bits53(): number {
    return (this.word() >>> 11) * 2 ** 32 + this.word();
  }

  float(...range: [] | [min: number, max: number]): number {
    const [min, max] = range.length ? range : [0, 1];
    if (min === undefined || max === undefined)
      throw new RangeError('random.float needs both a min and a max, or neither');
    return min + (this.bits53() / 2 ** 53) * (max - min);
  }

  int(min: number, max: number): number {
    const count = max - min + 1;
    if (!Number.isSafeInteger(min) || !Number.isSafeInteger(count) || count < 1) {
      throw new RangeError(`random.int needs whole numbers with min <= max, not ${min} and ${max}`);
    }
    const unbiased = 2 ** 53 - (2 ** 53 % count);
    let bits = this.bits53();
    while (bits >= unbiased) bits = this.bits53();
    return min + (bits % count);
  }

  pick<Item>(items: readonly Item[]): Item {
    if (!items.length) throw new RangeError('random.pick needs a list with at least one item');
    return items[this.int(0, items.length - 1)];
  }

  shuffle<Item>(items: Iterable<Item>): Item[] {
    const shuffled = [...items];
    for (let i = shuffled.length - 1; i > 0; i--) {
      const j = this.int(0, i);
      [shuffled[i], shuffled[j]] = [shuffled[j], shuffled[i]];
    }
    return shuffled;
  }
}
