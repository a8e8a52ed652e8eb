import type { Box } from '../schema/schema.js';
import { slotTouches } from './shape.js';
import { Squares } from './squares.js';

const COARSER = 4;
const NONE = -1;

/** Each slot has these links: its level, its square there, and its neighbours in that square's list. */
const LEVEL = 0;
const SQUARE = 1;
const NEXT = 2;
const PREVIOUS = 3;
const LINKS = 4;

class Level extends Squares {
  /** For each square, the first slot of its list. */
  readonly heads = new Int32Array(this.columns * this.rows).fill(NONE);
  count = 0;
  /** How far any shape here has reached from its centre. It starts above 0, so that rounding loses no touch. */
  reach = this.side / 2 ** 20;
}

/**
 * A spatial index of the shapes in a table's numbers, with about one square for each slot. A shape is listed under
 * its centre, on the finest level whose squares are larger than its extent. A search reads typed arrays alone.
 */
export class Grid {
  private readonly levels: Level[];
  private readonly links: Int32Array;

  constructor(
    private readonly space: Box,
    private readonly numbers: Float64Array,
    private readonly stride: number,
  ) {
    const slots = numbers.length / stride;
    const longer = Math.max(space.width, space.height);
    this.levels = [new Level(space, Math.max(Math.sqrt((space.width * space.height) / slots), longer / slots))];
    this.links = new Int32Array(slots * LINKS).fill(NONE);
  }

  /** Adds the shape in a slot, or notes that it has changed. */
  place(slot: number): void {
    const { numbers, levels, links } = this;
    const at = slot * this.stride;
    const extent = numbers[at + 2] + Math.max(numbers[at + 3], numbers[at + 4]) / 2;
    let depth = 0;
    while (extent > levels[depth].side && levels[depth].heads.length > 1) {
      if (++depth === levels.length) levels.push(new Level(this.space, levels[depth - 1].side * COARSER));
    }
    const level = levels[depth];
    if (extent * 1.001 > level.reach) level.reach = extent * 1.01;
    const square = level.numberAt(numbers[at], numbers[at + 1]);
    const own = slot * LINKS;
    if (links[own + SQUARE] === square && links[own + LEVEL] === depth) return;
    this.remove(slot);
    const next = level.heads[square];
    links[own + LEVEL] = depth;
    links[own + SQUARE] = square;
    links[own + NEXT] = next;
    links[own + PREVIOUS] = NONE;
    if (next !== NONE) links[next * LINKS + PREVIOUS] = slot;
    level.heads[square] = slot;
    level.count++;
  }

  remove(slot: number): void {
    const { links } = this;
    const own = slot * LINKS;
    if (links[own + LEVEL] === NONE) return;
    const level = this.levels[links[own + LEVEL]];
    const next = links[own + NEXT];
    const previous = links[own + PREVIOUS];
    if (next !== NONE) links[next * LINKS + PREVIOUS] = previous;
    if (previous === NONE) level.heads[links[own + SQUARE]] = next;
    else links[previous * LINKS + NEXT] = next;
    links[own + LEVEL] = NONE;
    level.count--;
  }

  /** The slots whose bounds touch a box, and some that are near it. The box's sides may be infinite. */
  around(left: number, top: number, right: number, bottom: number): number[] {
    const slots: number[] = [];
    for (const level of this.levels) {
      const { heads, reach } = level;
      for (let row = level.row(top - reach); row <= level.row(bottom + reach); row++) {
        const first = row * level.columns;
        for (const head of heads.subarray(
          first + level.column(left - reach),
          first + level.column(right + reach) + 1,
        )) {
          for (let slot = head; slot !== NONE; slot = this.links[slot * LINKS + NEXT]) slots.push(slot);
        }
      }
    }
    return slots;
  }

  /** Writes to `found` the slots that touch a shape, in no set order, and returns how many there are. */
  find(x: number, y: number, halfWidth: number, halfHeight: number, radius: number, found: number[]): number {
    const { numbers, links, levels, stride } = this;
    let count = 0;
    for (let depth = 0; depth < levels.length; depth++) {
      const level = levels[depth];
      if (!level.count) continue;
      const { heads, columns } = level;
      const reach = radius + level.reach;
      const left = level.column(x - halfWidth - reach);
      const right = level.column(x + halfWidth + reach);
      const bottom = level.row(y + halfHeight + reach);
      for (let row = level.row(y - halfHeight - reach); row <= bottom; row++) {
        for (let column = left; column <= right; column++) {
          for (let slot = heads[row * columns + column]; slot !== NONE; slot = links[slot * LINKS + NEXT]) {
            if (slotTouches(numbers, slot * stride, x, y, halfWidth, halfHeight, radius)) found[count++] = slot;
          }
        }
      }
    }
    return count;
  }
}
