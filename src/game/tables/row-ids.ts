import { keyStream, Stream } from '../random.js';

const HALF = 2 ** 24;
const ROUNDS = 8;
const FIRST_HIDDEN_ID = 2 ** 48;

/** A 32-bit mix in which every input bit reaches every output bit. */
function scramble(word: number): number {
  const a = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const b = Math.imul(a ^ (a >>> 15), 0x846ca68b);
  return b ^ (b >>> 16);
}

/**
 * Gives out row ids, none twice. Rows that everyone may see count from 1. If hidden rows shared that count, the gaps
 * would show how many there are, so they count apart, through a permutation keyed by the world's seed.
 */
export class RowIds {
  private keys: DataView | undefined;

  constructor(
    private readonly seed: Uint8Array,
    public open = 0,
    public hidden = 0,
  ) {}

  next(seenByAll: boolean): number {
    if (seenByAll) return ++this.open;
    this.keys ??= keyStream(this.seed, Stream.rowIds);
    let left = Math.floor(this.hidden / HALF);
    let right = this.hidden++ % HALF;
    for (let round = 0; round < ROUNDS; round++) {
      [left, right] = [right, left ^ (scramble(right ^ this.keys.getInt32(round * 4)) >>> 8)];
    }
    return FIRST_HIDDEN_ID + left * HALF + right;
  }
}
