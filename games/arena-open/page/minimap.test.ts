import { expect, test } from 'vitest';
import { drawMinimap } from './minimap.js';

const WIDTH = 92;
/** The radius of an overlay's rounded corners. */
const CORNER = 14;

test.for([
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
])("the player's mark is whole in the map's corner at %i, %i", ([right, down]) => {
  const pen = {
    beginPath() {},
    fill() {},
    stroke() {},
    translate: (left, top) => Object.assign(pen, { left, top }),
    arc: (x, y, radius) => Object.assign(pen, { mark: { x: pen.left + x, y: pen.top + y, radius } }),
    left: 0,
    top: 0,
  };
  const seat = { state: { globals: { minimap: [], border: 1000 }, leaders: [] } };
  drawMinimap(pen, WIDTH, seat, { x: 1000 * right, y: 1000 * down });

  const { x, y, radius } = pen.mark;
  const [outX, outY] = [right * (x - WIDTH / 2), down * (y - WIDTH / 2)].map((from) => from - (WIDTH / 2 - CORNER));
  expect(Math.min(outX, outY)).toBeGreaterThan(0);
  expect(Math.hypot(outX, outY) + radius + pen.lineWidth / 2).toBeLessThan(CORNER);
});
