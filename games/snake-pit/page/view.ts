import { followingOffset, OVERSHOOT } from '../../../web/following.js';
import { HEIGHT, WIDTH } from '../game.js';

/** The whole board is shown if a square then has this many pixels. Otherwise the view follows a snake. */
const SMALLEST_SQUARE = 12;
const FOLLOWING_SQUARE = 17;

/** The pixels to a square, and where the board's corner goes, on a screen that shows the square `focus`. */
export function viewOf(
  width: number,
  height: number,
  focus = { x: WIDTH / 2, y: HEIGHT / 2 },
): { scale: number; left: number; top: number } {
  const whole = Math.min(width / WIDTH, height / HEIGHT);
  const follows = whole < SMALLEST_SQUARE;
  const scale = follows ? FOLLOWING_SQUARE : whole;
  const offset = (screen: number, squares: number, square: number): number => {
    const spare = screen - squares * scale;
    if (!follows || spare >= 2 * OVERSHOOT) return spare / 2;
    return followingOffset(screen, squares * scale, square * scale);
  };
  return { scale, left: offset(width, WIDTH, focus.x), top: offset(height, HEIGHT, focus.y) };
}
