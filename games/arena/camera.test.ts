import { expect, test } from 'vitest';
import { WIDTH } from './game.js';
import { cameraFor } from './page/camera.js';

test.for([
  [390, 612],
  [750, 290],
  [802, 241],
])('on a screen of %i by %i, a cell in the corner is clear of the standings', ([width, height]) => {
  const camera = cameraFor({ width, height }, { x: WIDTH, y: 0, radius: 10 });
  expect(width - (camera.x + WIDTH * camera.scale)).toBeGreaterThan(170);
});
