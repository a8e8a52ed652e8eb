import { reachableFrom } from './paths.js';
import {
  centreOf,
  isSolid,
  MAX_NAME,
  MAX_PLACES,
  MAX_SAYING,
  MAX_TILES,
  type Place,
  type PlaceKind,
  type Point,
  placeOf,
  sameTile,
  TILES,
  type TileMap,
} from './tiles.js';

type Json = Readonly<Record<string, unknown>>;

/** The four highest bits of a tile's number say how it is flipped. */
const WITHOUT_FLIPS = 0x0fffffff;

export interface MapNeeds {
  /** The map must have at least one object of each of these classes. */
  readonly required: readonly PlaceKind[];
  readonly optional: readonly PlaceKind[];
}

function fail(message: string): never {
  throw new Error(message);
}

const listOf = (value: unknown): Json[] => (Array.isArray(value) ? value.map(Object) : []);
/** Tiled 1.9 writes `class` where the other versions write `type`. */
const classOf = (item: Json): string => String(item.type || item.class || '');

function layersOf(group: Json): Json[] {
  return listOf(group.layers).flatMap((layer) => {
    if (layer.type !== 'imagelayer' && (layer.offsetx || layer.offsety))
      fail(`the layer "${layer.name}" has an offset. Set that to 0`);
    return layer.type === 'group' ? layersOf(layer) : [layer];
  });
}

function whole(value: unknown, what: string, min: number, max: number): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
  return fail(`${what} must be a whole number from ${min} to ${max}`);
}

function text(value: unknown, what: string, max: number): string {
  if (typeof value === 'string' && [...value].length <= max) return value;
  return fail(`${what} must be text of at most ${max} characters`);
}

function lettersByNumber(map: Json): Map<number, string> {
  const letters = new Map<number, string>();
  for (const tileset of listOf(map.tilesets)) {
    if (tileset.source) fail(`the tileset ${tileset.source} is a file of its own. Embed it in the map`);
    for (const tile of listOf(tileset.tiles)) {
      const name = classOf(tile) as keyof typeof TILES;
      if (Object.hasOwn(TILES, name)) letters.set(Number(tileset.firstgid) + Number(tile.id), TILES[name]);
    }
  }
  return letters;
}

/** In each square, the tile of the highest layer counts. A square with no tile is a wall. */
function readTiles(map: Json): string[] {
  const width = whole(map.width, 'its width', 1, MAX_TILES);
  const height = whole(map.height, 'its height', 1, MAX_TILES);
  const letters = lettersByNumber(map);
  const squares: string[] = Array(width * height).fill(TILES.wall);
  const layers = layersOf(map).filter(({ type }) => type === 'tilelayer');
  if (!layers.length) fail('it has no tile layer');
  for (const { name, data } of layers) {
    if (!Array.isArray(data)) fail(`the layer "${name}" is no list of tiles. Set the map's tile layer format to CSV`);
    if (data.length !== squares.length)
      fail(`the layer "${name}" has ${data.length} tiles, and a map of ${width} by ${height} needs ${squares.length}`);
    for (const [index, number] of data.entries()) {
      if (number === 0) continue;
      const where = `the layer "${name}", column ${index % width}, line ${Math.floor(index / width)}`;
      squares[index] =
        letters.get(number & WITHOUT_FLIPS) ??
        fail(`${where}: tile ${number} has none of these classes: ${Object.keys(TILES).join(', ')}`);
    }
  }
  return Array.from({ length: height }, (_, line) => squares.slice(line * width, (line + 1) * width).join(''));
}

/** A door takes each tile whose centre it covers. Any other object takes the tile under its own centre. */
function tilesUnder(map: Json, object: Json, label: string): Point[] {
  if (object.polygon || object.polyline) fail(`${label} is a polygon. Draw a rectangle or a point`);
  if (object.rotation && (object.width || object.height)) fail(`${label} is rotated. Set its rotation to 0`);
  const across = whole(map.tilewidth, 'its tile width', 1, 4096);
  const down = whole(map.tileheight, 'its tile height', 1, 4096);
  const [width, height] = [Number(object.width ?? 0) / across, Number(object.height ?? 0) / down];
  // An object that shows a tile is placed by its bottom edge.
  const [left, top] = [Number(object.x) / across, Number(object.y) / down - (object.gid ? height : 0)];
  if (![left, top, width, height].every((length) => Math.abs(length) <= MAX_TILES)) fail(`${label} is not on the map`);
  const covered: Point[] = [];
  if (classOf(object) === 'door') {
    for (let y = Math.round(top) + 0.5; y < top + height; y++)
      for (let x = Math.round(left) + 0.5; x < left + width; x++) covered.push({ x, y });
  }
  return covered.length ? covered : [centreOf({ x: left + width / 2, y: top + height / 2 })];
}

function readPlaces(map: Json, kinds: readonly PlaceKind[]): Place[] {
  const objects = layersOf(map).flatMap((layer) => listOf(layer.objects));
  return objects.flatMap((object) => {
    const label = `object ${object.id}`;
    if (object.template) fail(`${label} comes from the template ${object.template}. Detach it`);
    const properties = listOf(object.properties);
    const stray = properties.find(({ name }) => name !== 'wander' && name !== 'says');
    if (stray) fail(`${label} has the property ${JSON.stringify(stray.name)}. The known ones are "wander" and "says"`);
    const property = (name: string): unknown => properties.find((each) => each.name === name)?.value;
    const place = {
      kind:
        kinds.find((kind) => kind === classOf(object)) ??
        fail(`${label} has the class "${classOf(object)}". Give it one of: ${kinds.join(', ')}`),
      name: text(object.name ?? '', `the name of ${label}`, MAX_NAME),
      wander: whole(property('wander') ?? 0, `"wander" of ${label}`, 0, MAX_TILES),
      says: text(property('says') ?? '', `"says" of ${label}`, MAX_SAYING),
    };
    return tilesUnder(map, object, label).map((tile) => ({ ...place, ...tile }));
  });
}

function checkPlaces(map: TileMap, required: readonly PlaceKind[]): void {
  const { places } = map;
  const label = ({ kind, x, y }: Place): string => `the ${kind} at column ${Math.floor(x)}, line ${Math.floor(y)}`;
  if (places.length > MAX_PLACES) fail(`its objects take ${places.length} tiles, and the limit is ${MAX_PLACES}`);
  for (const kind of required)
    if (!places.some((place) => place.kind === kind)) fail(`it has no ${kind}. Add an object of that class`);
  for (const place of places) if (isSolid(map, place)) fail(`${label(place)} is not on open ground. Move it`);
  const open = reachableFrom(map, placeOf(map, 'spawn'));
  for (const place of places) {
    if (required.includes(place.kind) && !open.some((tile) => sameTile(tile, place)))
      fail(`no way leads from the spawn to ${label(place)}`);
  }
}

/** Makes a level of a map in Tiled's JSON format, or throws what is wrong with it. */
export function readTiled(file: string, json: unknown, { required, optional }: MapNeeds): TileMap {
  const map: Json = Object(json);
  try {
    if (map.orientation !== 'orthogonal') fail('it is not an orthogonal map of Tiled');
    if (map.infinite) fail('it is infinite. Turn that off in the properties of the map');
    const level = { tiles: readTiles(map), places: readPlaces(map, [...required, ...optional]) };
    checkPlaces(level, required);
    return level;
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`);
  }
}
