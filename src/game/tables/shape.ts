import type { Role } from '../schema/field.js';
import type { Point } from '../schema/schema.js';

/** The numbers that give a row its shape, in the order that they are stored. One that its table lacks is 0. */
export const SHAPE_ROLES: readonly Role[] = ['x', 'y', 'radius', 'width', 'height'];

/** A box with rounded corners around a centre. Points, circles and boxes are all cases of it. */
export interface Shape {
  readonly x: number;
  readonly y: number;
  readonly halfWidth: number;
  readonly halfHeight: number;
  readonly radius: number;
}

/** Whether two shapes touch, from the gaps between their boxes and the sum of their radii. */
export function bridges(gapX: number, gapY: number, reach: number): boolean {
  const x = Math.max(0, gapX);
  const y = Math.max(0, gapY);
  return x * x + y * y <= reach * reach;
}

export function touches(a: Shape, b: Shape): boolean {
  return bridges(
    Math.abs(a.x - b.x) - a.halfWidth - b.halfWidth,
    Math.abs(a.y - b.y) - a.halfHeight - b.halfHeight,
    a.radius + b.radius,
  );
}

/** How far along the ray from (x, y) in the unit direction `d` it enters a box around the origin. */
function enterBox(x: number, y: number, d: Point, halfWidth: number, halfHeight: number): number {
  let enter = 0;
  let exit = Infinity;
  for (const [start, speed, half] of [
    [x, d.x, halfWidth],
    [y, d.y, halfHeight],
  ]) {
    if (speed === 0) {
      if (Math.abs(start) > half) return Infinity;
      continue;
    }
    const a = (-half - start) / speed;
    const b = (half - start) / speed;
    enter = Math.max(enter, Math.min(a, b));
    exit = Math.min(exit, Math.max(a, b));
  }
  return enter <= exit ? enter : Infinity;
}

function enterCircle(x: number, y: number, d: Point, radius: number): number {
  const outside = x * x + y * y - radius * radius;
  if (outside <= 0) return 0;
  const toward = -(x * d.x + y * d.y);
  const square = toward * toward - outside;
  return toward > 0 && square >= 0 ? toward - Math.sqrt(square) : Infinity;
}

/** How far a circle of `radius` travels from `from` in the unit direction `d` until it touches the shape. */
function distanceToHit(shape: Shape, from: Point, d: Point, radius: number): number {
  const { halfWidth, halfHeight } = shape;
  const x = from.x - shape.x;
  const y = from.y - shape.y;
  const reach = shape.radius + radius;
  if (halfWidth === 0 && halfHeight === 0) return enterCircle(x, y, d, reach);
  return Math.min(
    enterBox(x, y, d, halfWidth + reach, halfHeight),
    enterBox(x, y, d, halfWidth, halfHeight + reach),
    enterCircle(x - halfWidth, y - halfHeight, d, reach),
    enterCircle(x + halfWidth, y - halfHeight, d, reach),
    enterCircle(x - halfWidth, y + halfHeight, d, reach),
    enterCircle(x + halfWidth, y + halfHeight, d, reach),
  );
}

export function size(value: number, what: string): number {
  if (Number.isFinite(value) && value >= 0) return value;
  throw new RangeError(`${what} must be a finite number of at least 0, not ${value}`);
}

export function circleShape({ x, y }: Point, radius: number): Shape {
  return { x, y, halfWidth: 0, halfHeight: 0, radius: size(radius, 'A radius') };
}

export function boxShape({ x, y }: Point, { width, height }: { width: number; height: number }): Shape {
  const halfWidth = size(width, 'A width') / 2;
  const halfHeight = size(height, 'A height') / 2;
  return { x: x + halfWidth, y: y + halfHeight, halfWidth, halfHeight, radius: 0 };
}

/** The way of a circle from one point to another. */
export interface Segment {
  /** Holds all that it touches, with a little to spare. */
  readonly bounds: Shape;
  /** The shapes that it touches, first hit first. Those hit at the same distance keep their order. */
  hits<Row extends Shape>(shapes: readonly Row[]): { row: Row; distance: number }[];
}

export function segment(from: Point, to: Point, radius: number): Segment {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const length = Math.sqrt(dx * dx + dy * dy);
  const direction = length ? { x: dx / length, y: dy / length } : { x: 1, y: 0 };
  return {
    bounds: {
      x: from.x + dx / 2,
      y: from.y + dy / 2,
      halfWidth: Math.abs(dx) / 2,
      halfHeight: Math.abs(dy) / 2,
      radius: size(radius, 'A radius') + length / 1024,
    },
    hits: (shapes) =>
      shapes
        .map((row) => ({ row, distance: distanceToHit(row, from, direction, radius) }))
        .filter((hit) => hit.distance <= length)
        .sort((a, b) => a.distance - b.distance),
  };
}

/** Whether the shape whose numbers begin `at` this index touches another. */
export function slotTouches(
  numbers: Float64Array,
  at: number,
  x: number,
  y: number,
  halfWidth: number,
  halfHeight: number,
  radius: number,
): boolean {
  const gapX = Math.abs(numbers[at] - x) - numbers[at + 3] / 2 - halfWidth;
  const gapY = Math.abs(numbers[at + 1] - y) - numbers[at + 4] / 2 - halfHeight;
  return bridges(gapX, gapY, numbers[at + 2] + radius);
}
