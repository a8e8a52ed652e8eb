import { expect, test } from 'vitest';
import { HEIGHT } from './game.js';
import { viewOf } from './page/view.js';

/** The pad's height, with its margin. The standings are no higher. */
const OVERLAY = 180;

test.for([612, 792, 880, 1180])('an upright screen %d high keeps a snake clear of what lies over it', (height) => {
  for (let y = 0; y < HEIGHT; y++) {
    const { scale, top } = viewOf(390, height, { x: 0, y });
    expect(Math.min(top + y * scale, height - top - (y + 1) * scale)).toBeGreaterThan(OVERLAY);
  }
});

test('a large screen shows the whole board, wherever the snake is', () => {
  expect(viewOf(1460, 1000, { x: 0, y: 0 })).toEqual({ scale: 20, left: 0, top: 50 });
});
