import type { Box } from '../schema/schema.js';

/** A block of squares, both ends included. */
export class Span {
  left = 0;
  top = 0;
  right = -1;
  bottom = -1;

  meets(other: Span): boolean {
    return this.left <= other.right && other.left <= this.right && this.top <= other.bottom && other.top <= this.bottom;
  }
}

function indexOf(position: number, count: number): number {
  if (position >= count) return count - 1;
  return position > 0 ? position | 0 : 0;
}

/** A box cut into squares, which are numbered row by row. Those at its edge also hold all that lies beyond them. */
export class Squares {
  readonly columns: number;
  readonly rows: number;
  private readonly x: number;
  private readonly y: number;

  constructor(
    box: Box,
    readonly side: number,
  ) {
    this.x = box.x;
    this.y = box.y;
    this.columns = Math.max(1, Math.ceil(box.width / side));
    this.rows = Math.max(1, Math.ceil(box.height / side));
  }

  column(x: number): number {
    return indexOf((x - this.x) / this.side, this.columns);
  }

  row(y: number): number {
    return indexOf((y - this.y) / this.side, this.rows);
  }

  numberAt(x: number, y: number): number {
    return this.row(y) * this.columns + this.column(x);
  }

  /** Sets a span to the squares that a box around (x, y) touches, and returns whether that changed it. */
  cover(span: Span, x: number, y: number, reachX: number, reachY: number): boolean {
    const left = this.column(x - reachX);
    const top = this.row(y - reachY);
    const right = reachX ? this.column(x + reachX) : left;
    const bottom = reachY ? this.row(y + reachY) : top;
    if (left === span.left && top === span.top && right === span.right && bottom === span.bottom) return false;
    span.left = left;
    span.top = top;
    span.right = right;
    span.bottom = bottom;
    return true;
  }

  numbers(span: Span): number[] {
    const numbers: number[] = [];
    for (let row = span.top; row <= span.bottom; row++) {
      for (let column = span.left; column <= span.right; column++) numbers.push(row * this.columns + column);
    }
    return numbers;
  }
}
