import type { Size } from '../../../web/animate.js';
import { followingOffset } from '../../../web/following.js';
import { HEIGHT, WIDTH } from '../game.js';

export type Point = { readonly x: number; readonly y: number };

/** Where the map's corner lies on the canvas, and how many pixels one unit of the map takes. */
export type Camera = Point & { readonly scale: number };

/** Below this scale, a new cell is too small to play. */
const SMALLEST_SCALE = 0.5;
const FOLLOWING_SCALE = 0.8;

/** Shows the whole map. On a small screen it follows the player's cell instead, and draws back as that grows. */
export function cameraFor({ width, height }: Size, own: (Point & { radius: number }) | undefined): Camera {
  const whole = Math.min(width / WIDTH, height / HEIGHT);
  const isSmall = own && whole < SMALLEST_SCALE;
  const scale = isSmall ? Math.max(whole, Math.min(FOLLOWING_SCALE, Math.min(width, height) / 8 / own.radius)) : whole;
  const offset = (screen: number, map: number, focus = 0): number => {
    const spare = screen - map * scale;
    return spare >= -1 ? spare / 2 : followingOffset(screen, map * scale, focus * scale);
  };
  return { x: offset(width, WIDTH, own?.x), y: offset(height, HEIGHT, own?.y), scale };
}

export const onMap = (camera: Camera, { x, y }: Point): Point => ({
  x: (x - camera.x) / camera.scale,
  y: (y - camera.y) / camera.scale,
});
