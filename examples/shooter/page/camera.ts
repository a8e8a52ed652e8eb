import type { Level } from 'tickwell';
import { RANGE, type Shooter } from '../game.js';
import type { Point } from '../tiles.js';

/** Maps tiles to CSS pixels: `scale` pixels to a tile, with the level's corner at `x` and `y`. */
export interface Camera extends Point {
  readonly scale: number;
}

/** How many tiles beyond the level's edge may be shown. */
const MARGIN = 2;

/** Follows a place, as far as the level's edges allow. Without a place, it shows the whole level. */
export function cameraOn({ tiles }: Level<Shooter>, place: Point | undefined): Camera {
  const [width, height] = [tiles[0].length, tiles.length];
  const whole = Math.min(innerWidth / (width + MARGIN), innerHeight / (height + MARGIN));
  const scale = place ? Math.sqrt(innerWidth * innerHeight) / (2.1 * RANGE) : whole;
  const corner = (screen: number, length: number, centre = length / 2): number => {
    const slack = Math.max(0, length / 2 + MARGIN - screen / scale / 2);
    return screen / 2 - scale * Math.max(length / 2 - slack, Math.min(centre, length / 2 + slack));
  };
  return { scale, x: corner(innerWidth, width, place?.x), y: corner(innerHeight, height, place?.y) };
}

export const onScreen = (camera: Camera, { x, y }: Point): Point => ({
  x: camera.x + x * camera.scale,
  y: camera.y + y * camera.scale,
});
