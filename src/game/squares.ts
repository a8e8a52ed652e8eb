import type { Box } from './schema.js';

/** A block of squares, both ends included. */
export interface Span {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const emptySpan = (): Span => ({ left: 0, top: 0, right: -1, bottom: -1 });

export function sameSpan(a: Span, b: Span): boolean {
  return a.left === b.left && a.top === b.top && a.right === b.right && a.bottom === b.bottom;
}

export function spansMeet(a: Span, b: Span): boolean {
  return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

/** A box cut into squares. The squares at its edge also hold all that lies beyond them. */
export class Squares {
  readonly columns: number;
  readonly rows: number;

  constructor(
    private readonly box: Box,
    private readonly side: number,
  ) {
    this.columns = Math.max(1, Math.ceil(box.width / side));
    this.rows = Math.max(1, Math.ceil(box.height / side));
  }

  /** The squares that a box around (x, y) touches. */
  span(x: number, y: number, reachX: number, reachY: number): Span {
    return {
      left: this.index(x - reachX - this.box.x, this.columns),
      top: this.index(y - reachY - this.box.y, this.rows),
      right: this.index(x + reachX - this.box.x, this.columns),
      bottom: this.index(y + reachY - this.box.y, this.rows),
    };
  }

  private index(offset: number, count: number): number {
    return Math.max(0, Math.min(count - 1, Math.floor(offset / this.side))) | 0;
  }

  /** The numbers of the squares in a span, row by row. */
  numbers(span: Span): number[] {
    const numbers: number[] = [];
    for (let row = span.top; row <= span.bottom; row++) {
      for (let column = span.left; column <= span.right; column++) numbers.push(row * this.columns + column);
    }
    return numbers;
  }
}
