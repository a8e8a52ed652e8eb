import { t } from 'tickwell';

// Lengths are in tiles, and the tile at column 0 of line 0 reaches from (0, 0) to (1, 1).

export const MAX_TILES = 64;
export const MAX_PLACES = 200;
export const MAX_NAME = 40;
export const MAX_SAYING = 80;

/** The letter of each class of tile in `level.tiles`. */
export const TILES = {
  grass: '.',
  path: ':',
  floor: '_',
  flowers: '*',
  wall: '#',
  water: '~',
  tree: 'T',
  roof: '^',
} as const;
const SOLID: readonly string[] = [TILES.wall, TILES.water, TILES.tree, TILES.roof];

export const PLACE_KINDS = [
  'spawn',
  'door',
  'landing',
  'bank',
  'shopkeeper',
  'villager',
  'monster',
  'treasure',
] as const;
export type PlaceKind = (typeof PLACE_KINDS)[number];

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** An object of the map, at the centre of its tile. */
export interface Place extends Point {
  readonly kind: PlaceKind;
  readonly name: string;
  /** How many tiles a villager strays from here. */
  readonly wander: number;
  readonly says: string;
}

/** The `level` of the town and of the dungeon. */
export interface TileMap {
  readonly tiles: string[];
  readonly places: Place[];
}

export const levelFields = {
  tiles: t.list(t.string(MAX_TILES), MAX_TILES),
  places: t.list(
    t.record({
      kind: t.enum(...PLACE_KINDS),
      name: t.string(MAX_NAME),
      x: t.number(),
      y: t.number(),
      wander: t.int({ min: 0 }),
      says: t.string(MAX_SAYING),
    }),
    MAX_PLACES,
  ),
};

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const centreOf = ({ x, y }: Point): Point => ({ x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 });
export const sameTile = (a: Point, b: Point): boolean =>
  Math.floor(a.x) === Math.floor(b.x) && Math.floor(a.y) === Math.floor(b.y);

/** All that lies outside the map is solid too. */
export function isSolid(map: TileMap, { x, y }: Point): boolean {
  return SOLID.includes(map.tiles[Math.floor(y)]?.[Math.floor(x)] ?? TILES.wall);
}

export function isDoor(map: TileMap, point: Point): boolean {
  return map.places.some((place) => place.kind === 'door' && sameTile(place, point));
}

export function placeOf(map: TileMap, kind: PlaceKind): Place {
  const place = map.places.find((each) => each.kind === kind);
  if (!place) throw new Error(`This map has no ${kind}`);
  return place;
}

/** How near a hero must be to the shopkeeper or the bank. */
export const REACH = 2;

export function isAt(map: TileMap, point: Point, kind: PlaceKind, reach = REACH): boolean {
  return map.places.some((place) => place.kind === kind && distance(place, point) <= reach);
}
