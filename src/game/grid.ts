import type { Box } from './schema.js';
import type { Shape } from './shape.js';
import { emptySpan, type Span, Squares, sameSpan } from './squares.js';

export interface GridItem extends Shape {
  /** The squares that hold the item. */
  span: Span;
}

/** A spatial index with about one square for each of `capacity` items. An item is in every square that it touches. */
export class Grid<Item extends GridItem> {
  private readonly squares: Squares;
  private readonly buckets: (Item[] | undefined)[];

  constructor(
    space: Box,
    readonly capacity: number,
  ) {
    const longer = Math.max(space.width, space.height);
    this.squares = new Squares(space, Math.max(Math.sqrt((space.width * space.height) / capacity), longer / capacity));
    this.buckets = new Array(this.squares.columns * this.squares.rows).fill(undefined);
  }

  private spanOf(shape: Shape): Span {
    return this.squares.span(shape.x, shape.y, shape.halfWidth + shape.radius, shape.halfHeight + shape.radius);
  }

  /** Adds an item, or notes that it has moved. */
  place(item: Item): void {
    const span = this.spanOf(item);
    if (sameSpan(span, item.span)) return;
    this.remove(item);
    item.span = span;
    for (const square of this.squares.numbers(span)) {
      const bucket = this.buckets[square];
      if (bucket) bucket.push(item);
      else this.buckets[square] = [item];
    }
  }

  remove(item: Item): void {
    for (const square of this.squares.numbers(item.span)) {
      const bucket = this.buckets[square] as Item[];
      bucket[bucket.indexOf(item)] = bucket[bucket.length - 1];
      bucket.pop();
    }
    item.span = emptySpan();
  }

  /** The items near `area` that pass `test`, each once, in no set order. */
  find(area: Shape, test: (item: Item, area: Shape) => boolean): Item[] {
    const { left, top, right, bottom } = this.spanOf(area);
    const found: Item[] = [];
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const bucket = this.buckets[row * this.squares.columns + column];
        if (!bucket) continue;
        for (const item of bucket) {
          const firstMeeting = column === Math.max(left, item.span.left) && row === Math.max(top, item.span.top);
          if (firstMeeting && test(item, area)) found.push(item);
        }
      }
    }
    return found;
  }
}
