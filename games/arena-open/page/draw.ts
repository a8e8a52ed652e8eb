import type { Player, State } from 'tickwell';
import { ease, type Size } from '../../../web/animate.js';
import { drawLabels } from '../../../web/labels.js';
import { colour, disc, paintCell, paintFloor, paintFoods, ring } from '../../../web/paint.js';
import { type arenaOpen, MASS, radiusOf } from '../game.js';
import { inside, type Point } from '../motion.js';
import type { Camera } from './camera.js';

type Pen = CanvasRenderingContext2D;

const GRID = 80;
const SPIKES = 22;
const VIRUS = radiusOf(MASS.virus);
/** Pellets are drawn smaller than they are, so that nobody takes one for a new player. */
const PELLET = radiusOf(MASS.pellet) / 2;

/** The radius that each cell was last drawn with, from which it swells or shrinks to its own. */
let drawnRadii = new Map<number, number>();

function paintVirus(pen: Pen, { x, y, fed }: Point & { fed: number }): void {
  pen.beginPath();
  for (let i = 0; i < 2 * SPIKES; i++) {
    const [angle, reach] = [(i * Math.PI) / SPIKES, VIRUS * (i % 2 ? 0.9 : 1.04)];
    pen.lineTo(x + reach * Math.cos(angle), y + reach * Math.sin(angle));
  }
  pen.closePath();
  Object.assign(pen, { fillStyle: '#14402cee', strokeStyle: '#4ade80', lineWidth: 5, lineJoin: 'round' });
  pen.fill();
  pen.stroke();
  disc(pen, x, y, 24 + 8 * fed, '#4ade8044');
}

export function draw(
  pen: Pen,
  { width, height }: Size,
  camera: Camera,
  state: State<typeof arenaOpen>,
  player: Player | undefined,
  elapsedMs: number,
): void {
  const { scale } = camera;
  const { border } = state.globals;
  const [reachX, reachY] = [width / 2 / scale, height / 2 / scale];
  const isInView = ({ x, y, radius = VIRUS }: Point & { radius?: number }): boolean =>
    Math.abs(x - camera.x) < reachX + radius && Math.abs(y - camera.y) < reachY + radius;
  const corner = (side: number): Point => ({
    x: inside(border, camera.x + side * reachX),
    y: inside(border, camera.y + side * reachY),
  });

  const cells = state.cells
    .filter(isInView)
    .map((cell) => ({ ...cell, radius: ease(drawnRadii.get(cell.id) ?? cell.radius, cell.radius, elapsedMs, 50) }))
    .sort((a, b) => a.radius - b.radius || a.id - b.id);
  drawnRadii = new Map(cells.map(({ id, radius }) => [id, radius]));

  pen.save();
  pen.transform(scale, 0, 0, scale, width / 2 - camera.x * scale, height / 2 - camera.y * scale);
  paintFloor(pen, corner(-1), corner(1), GRID, 1 / scale);
  Object.assign(pen, { strokeStyle: '#3a4770', lineWidth: 3 / scale });
  pen.strokeRect(-border, -border, 2 * border, 2 * border);
  paintFoods(pen, state.foods.filter(isInView), radiusOf(MASS.food));
  for (const { x, y, hue } of state.pellets.filter(isInView)) disc(pen, x, y, PELLET, colour(hue, 58));

  const paint = (cell: (typeof cells)[number]): void => {
    paintCell(pen, cell, cell.radius, cell.hue);
    if (cell.player === player) ring(pen, cell.x, cell.y, cell.radius, 2 / scale, '#fff');
  };
  // Small cells can hide under a virus.
  for (const cell of cells) if (cell.radius < VIRUS) paint(cell);
  for (const virus of state.viruses.filter(isInView)) paintVirus(pen, virus);
  for (const cell of cells) if (cell.radius >= VIRUS) paint(cell);
  pen.restore();

  // Each player's name shows on their largest cell, and on others that have room for it.
  const largest = new Map(cells.map((cell) => [cell.player, cell]));
  const named = cells
    .filter((cell) => largest.get(cell.player) === cell || cell.radius * scale > 30)
    .sort((a, b) => Number(b.player === player) - Number(a.player === player) || b.radius - a.radius);
  drawLabels(
    pen,
    named.map(({ name, x, y, radius }) => ({
      text: name,
      x: width / 2 + (x - camera.x) * scale,
      y: height / 2 + (y - camera.y) * scale + (radius * scale < 32 ? radius * scale + 11 : 0),
      room: 1.5 * radius * scale,
    })),
  );
}
