import type { Box } from '../../game/schema/schema.js';
import type { ShapeIndex } from '../../game/tables/row-slots.js';
import { slotTouches } from '../../game/tables/shape.js';

/** Finds shapes by looking at each. A client holds only the rows in its view, so it can do without a `Grid`'s code. */
export class ShapeScan implements ShapeIndex {
  readonly #slots = new Set<number>();
  readonly #numbers: Float64Array;
  readonly #stride: number;

  constructor(_space: Box, numbers: Float64Array, stride: number) {
    this.#numbers = numbers;
    this.#stride = stride;
  }

  place(slot: number): void {
    this.#slots.add(slot);
  }

  remove(slot: number): void {
    this.#slots.delete(slot);
  }

  around(): number[] {
    return [...this.#slots];
  }

  find(x: number, y: number, halfWidth: number, halfHeight: number, radius: number, found: number[]): number {
    let count = 0;
    for (const slot of this.#slots)
      if (slotTouches(this.#numbers, slot * this.#stride, x, y, halfWidth, halfHeight, radius)) found[count++] = slot;
    return count;
  }
}
