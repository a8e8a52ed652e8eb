import type { State } from 'tickwell';
import { disc } from '../../../web/animate.js';
import { HEIGHT, placeOf, type snake, WIDTH } from '../game.js';

// One unit of the pen is one square.

type Point = { x: number; y: number };

function centreOf(square: number): Point {
  const { x, y } = placeOf(square);
  return { x: x + 0.5, y: y + 0.5 };
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function drawBoard(pen: CanvasRenderingContext2D, { walls, globals }: State<typeof snake>): void {
  pen.fillStyle = '#141b2d';
  for (let y = 1; y < HEIGHT - 1; y++) for (let x = 1 + (y % 2); x < WIDTH - 1; x += 2) pen.fillRect(x, y, 1, 1);

  pen.beginPath();
  for (const { x, y } of walls.map(({ square }) => placeOf(square))) pen.rect(x, y, 1, 1);
  pen.fillStyle = '#27314b';
  pen.fill();

  const food = centreOf(globals.food);
  disc(pen, food.x, food.y, 0.7, '#fb718530');
  disc(pen, food.x, food.y, 0.4, '#fb7185');
}

/** Draws the snake part of the way through its move. After a crash or a gap, there is no move to show. */
export function drawSnake(pen: CanvasRenderingContext2D, before: number[], squares: number[], progress: number): void {
  const slides = before.at(-1) === squares.at(-2);
  const points = squares.map(centreOf);
  const [neck, tip] = points.slice(-2);
  const head = slides ? between(neck, tip, progress) : tip;
  const tail = slides ? between(centreOf(before[0]), points[0], progress) : points[0];

  pen.beginPath();
  for (const { x, y } of [tail, ...points.slice(0, -1), head]) pen.lineTo(x, y);
  pen.lineWidth = 0.76;
  pen.lineCap = pen.lineJoin = 'round';
  pen.strokeStyle = '#2dd4bf';
  pen.stroke();

  disc(pen, head.x, head.y, 0.48, '#5eead4');
  for (const side of [-0.2, 0.2]) {
    disc(pen, head.x + side * (tip.y - neck.y), head.y + side * (tip.x - neck.x), 0.11, '#0b0f1a');
  }
}
