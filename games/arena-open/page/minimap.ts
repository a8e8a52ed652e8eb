import type { Seat } from 'tickwell/client';
import { colour, disc, ring } from '../../../web/paint.js';
import { type arenaOpen, MINIMAP } from '../game.js';
import type { Point } from '../motion.js';

/** Keeps a mark at the map's edge whole, and clear of the rounded corners. */
const MARGIN = 9;

/** The whole map: a glow where mass is, a dot for each of the top ten, and a ring for where the screen is. */
export function drawMinimap(
  pen: CanvasRenderingContext2D,
  width: number,
  seat: Seat<typeof arenaOpen>,
  here: Point,
): void {
  const { globals, leaders } = seat.state;
  const side = width - 2 * MARGIN;
  const square = side / MINIMAP;
  pen.translate(MARGIN, MARGIN);
  globals.minimap.forEach((power, i) => {
    if (!power) return;
    pen.fillStyle = `rgb(129 150 230 / ${Math.min(0.5, power ** 2 / 320)})`;
    pen.fillRect((i % MINIMAP) * square + 0.5, Math.floor(i / MINIMAP) * square + 0.5, square - 1, square - 1);
  });
  const at = (share: number): number => ((share + 1) / 2) * side;
  for (const { player, hue, mass, mapX, mapY } of leaders) {
    const radius = (Math.log2(mass) * side) / 400;
    if (player !== seat.player) disc(pen, at(mapX / 100), at(mapY / 100), radius, colour(hue));
  }
  const [x, y] = [at(here.x / globals.border), at(here.y / globals.border)];
  disc(pen, x, y, 2, '#fff');
  ring(pen, x, y, 5.5, 1.5, '#fff');
}
