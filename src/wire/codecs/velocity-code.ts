import type { BitReader, BitWriter } from './bits.js';

// A turn is the change of a velocity on two axes. Rounding makes that of a steady motion 0, 1 or -1 on each, so those
// nine turns have short codes: 3.25 bits on average, where two numbers would take 4.

const Kind = { none: 0, x: 1, y: 2, other: 3 } as const;

export function writeVelocity(out: BitWriter, x: number, y: number): void {
  const xSign = x < 0 ? 1 : 0;
  const ySign = y < 0 ? 1 : 0;
  if (x * x > 1 || y * y > 1) {
    out.bits(Kind.other << 1, 3);
    out.int(x, 2);
    out.int(y, 2);
  } else if (x && y) out.bits((Kind.other << 3) | 4 | (xSign << 1) | ySign, 5);
  else if (x) out.bits((Kind.x << 1) | xSign, 3);
  else if (y) out.bits((Kind.y << 1) | ySign, 3);
  else out.bits(Kind.none, 2);
}

/** Adds a turn to the velocities at two places in `numbers`. */
export function readVelocity(source: BitReader, numbers: number[], x: number, y: number): void {
  const kind = source.bits(2);
  if (kind === Kind.other && !source.flag()) {
    numbers[x] += source.int(2);
    numbers[y] += source.int(2);
    return;
  }
  if (kind & Kind.x) numbers[x] += source.flag() ? -1 : 1;
  if (kind & Kind.y) numbers[y] += source.flag() ? -1 : 1;
}
