import { centreOf, isDoor, isSolid, MAX_TILES, type Point, sameTile, type TileMap } from './tiles.js';

const SIDES = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
] as const;

interface Reached extends Point {
  /** The tile that is one step nearer to where the search began. */
  readonly previous?: Reached;
}

const keyOf = ({ x, y }: Point): number => Math.floor(y) * MAX_TILES + Math.floor(x);

/** The centres of the tiles that can be walked to from a point, nearest first. No way leads across a door. */
export function reachableFrom(map: TileMap, start: Point): Reached[] {
  const reached: Reached[] = isSolid(map, start) ? [] : [centreOf(start)];
  const seen = new Set([keyOf(start)]);
  for (const tile of reached) {
    if (tile.previous && isDoor(map, tile)) continue;
    for (const [across, down] of SIDES) {
      const beside = { x: tile.x + across, y: tile.y + down, previous: tile };
      if (isSolid(map, beside) || seen.has(keyOf(beside))) continue;
      seen.add(keyOf(beside));
      reached.push(beside);
    }
  }
  return reached;
}

/** Where to head now, on a shortest way to the goal's tile. It is absent if there is no way. */
export function waypoint(map: TileMap, from: Point, goal: Point): Point | undefined {
  const here = reachableFrom(map, goal).find((tile) => sameTile(tile, from));
  if (!here) return undefined;
  const next = here.previous ?? here;
  const after = next.previous ?? next;
  // On a straight stretch, looking two tiles ahead keeps a player with lag from halting at each.
  return centreOf(after.x === here.x || after.y === here.y ? after : next);
}
