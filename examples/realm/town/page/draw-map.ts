import { TILES, type TileMap } from '../../tiles.js';
import { type Brush, brushAt } from './brush.js';

/** `chance` is from 0 to 1, and always the same for one square. `below` is the tile under this one. */
type DrawTile = (brush: Brush, chance: number, below: string | undefined) => void;

const grass: DrawTile = ({ box }, chance) => {
  box(chance < 0.5 ? '#6aa84f' : '#67a44c', 0, 0, 1, 1);
  box('#56923f', 0.1 + chance * 0.7, 0.1 + ((chance * 7) % 0.7), 0.05, 0.14);
};

const DRAW: Record<string, DrawTile> = {
  [TILES.grass]: grass,
  [TILES.path]({ box, oval }, chance) {
    box('#d6be8c', 0, 0, 1, 1);
    oval('#c2a874', 0.2 + chance * 0.6, 0.2 + ((chance * 7) % 0.6), 0.09, 0.06);
  },
  [TILES.floor]({ box }, chance) {
    box('#6b5b52', 0, 0, 1, 1);
    box(chance < 0.5 ? '#7d6b5f' : '#786659', 0.03, 0.03, 0.94, 0.94);
  },
  [TILES.flowers](brush, chance, below) {
    grass(brush, chance, below);
    for (const [x, y] of [
      [0.25, 0.3],
      [0.7, 0.45],
      [0.4, 0.75],
    ]) {
      brush.oval(chance < 0.5 ? '#f4a6c8' : '#fdf6e3', x, y, 0.11);
      brush.oval('#f2c14e', x, y, 0.045);
    }
  },
  [TILES.wall]({ box }, _chance, below) {
    box('#3a394a', 0, 0, 1, 1);
    box('#454557', 0.03, 0.03, 0.94, 0.44);
    box('#454557', 0, 0.53, 0.47, 0.44);
    box('#454557', 0.53, 0.53, 0.47, 0.44);
    if (below && below !== TILES.wall) box('#26252f', 0, 0.8, 1, 0.2);
  },
  [TILES.water]({ box }, chance) {
    box('#468ccd', 0, 0, 1, 1);
    box('#8cc0ec', chance * 0.6, 0.2 + ((chance * 7) % 0.6), 0.35, 0.05);
  },
  [TILES.tree](brush, chance, below) {
    grass(brush, chance, below);
    brush.box('#6b4a2b', 0.42, 0.6, 0.16, 0.36);
    brush.oval('#26663a', 0.5, 0.42, 0.45, 0.4);
    brush.oval('#337d47', 0.4, 0.32, 0.24, 0.2);
  },
  [TILES.roof]({ box }, _chance, below) {
    box('#b84e3e', 0, 0, 1, 1);
    for (const y of [0.28, 0.61]) box('#9c3f33', 0, y, 1, 0.06);
    box('#9c3f33', 0, below === TILES.roof ? 0.94 : 0.86, 1, below === TILES.roof ? 0.06 : 0.14);
  },
};

/** Draws all that does not move, on a canvas of its own. */
export function drawMap(map: TileMap, scale: number): HTMLCanvasElement {
  const size = { width: map.tiles[0].length * scale, height: map.tiles.length * scale };
  const canvas = Object.assign(document.createElement('canvas'), size);
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  for (const [y, line] of map.tiles.entries()) {
    for (const [x, tile] of [...line].entries())
      DRAW[tile](
        brushAt(context, scale, { x, y }),
        Math.abs(Math.sin(x * 91.7 + y * 47.3) * 1000) % 1,
        map.tiles[y + 1]?.[x],
      );
  }
  for (const place of map.places) {
    const { box, oval } = brushAt(context, scale, place);
    if (place.kind === 'door') {
      box('#26252f', -0.5, -0.5, 1, 1);
      oval('#8b5cf6', 0, 0, 0.42, 0.46);
      oval('#d8c7ff', 0, 0, 0.22, 0.28);
    } else if (place.kind === 'bank') {
      box('#4b2f17', -0.42, -0.3, 0.84, 0.62);
      box('#8a5a2b', -0.37, -0.25, 0.74, 0.52);
      box('#f2c14e', -0.42, -0.06, 0.84, 0.07);
      oval('#f2c14e', 0, 0, 0.1);
    }
  }
  return canvas;
}
