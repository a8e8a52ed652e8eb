import type { Point, TileMap } from '../../tiles.js';

const MIN_TILE_PIXELS = 30;

/** The point of the map at the canvas's top left corner, and the CSS pixels in a tile. */
export interface Camera extends Point {
  readonly scale: number;
}

/** Shows the whole map if it fits, and otherwise follows the hero up to the map's edges. */
export function cameraOn(canvas: HTMLCanvasElement, map: TileMap, hero: Point): Camera {
  const [columns, lines] = [map.tiles[0].length, map.tiles.length];
  const { clientWidth, clientHeight } = canvas;
  const scale = Math.floor(Math.max(MIN_TILE_PIXELS, Math.min(clientWidth / columns, clientHeight / lines)));
  const corner = (at: number, length: number, pixels: number): number => {
    const seen = pixels / scale;
    return seen >= length ? (length - seen) / 2 : Math.max(0, Math.min(length - seen, at - seen / 2));
  };
  return { scale, x: corner(hero.x, columns, clientWidth), y: corner(hero.y, lines, clientHeight) };
}
