import { ease, type Size } from '../../../web/animate.js';
import { type Disc, distance, middleOf, type Point, sightOf } from '../motion.js';

/** The place in the middle of the screen, and how many pixels one unit of the map takes. */
export type Camera = Point & { readonly scale: number; readonly hasFollowed: boolean };

/** Glides after some cells, and shows no more around them than the server sends. With no cells, it stays. */
export function follow(camera: Camera | undefined, cells: readonly Disc[], size: Size, elapsedMs: number): Camera {
  if (!cells.length) return camera ?? { x: 0, y: 0, scale: 1, hasFollowed: false };
  const { long, short } = sightOf(cells);
  const scale = Math.max(Math.max(size.width, size.height) / long, Math.min(size.width, size.height) / short);
  const middle = middleOf(cells);
  const from = camera?.hasFollowed && distance(camera, middle) < short ? camera : { ...middle, scale };
  return {
    x: ease(from.x, middle.x, elapsedMs, 45),
    y: ease(from.y, middle.y, elapsedMs, 45),
    scale: ease(from.scale, scale, elapsedMs, 150),
    hasFollowed: true,
  };
}
