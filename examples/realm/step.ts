import type { Controls, Player } from 'tickwell';
import type { HeroWorld } from './heroes.js';
import { distance, isSolid, type Point, type TileMap } from './tiles.js';
import type { Town } from './town/game.js';

/** Tiles in a tick. */
const SPEED = 0.28;
/** Half the side of the square that a walker takes up. */
const HALF = 0.3;
/** A walker stops this far from a wall, which is more than the wire rounds a place by. */
const GAP = 0.02;

export function touchesWall(map: TileMap, { x, y }: Point): boolean {
  return [-HALF, HALF].some((across) => [-HALF, HALF].some((down) => isSolid(map, { x: x + across, y: y + down })));
}

/** Moves a hero, a villager or a monster straight towards a point. It slides along a wall that is in the way. */
export function walk(map: TileMap, walker: { x: number; y: number }, to: Point, speed: number): void {
  const share = Math.min(1, speed / distance(walker, to));
  for (const axis of ['x', 'y'] as const) {
    const move = (to[axis] - walker[axis]) * share;
    const next = { x: walker.x, y: walker.y, [axis]: walker[axis] + move };
    if (!touchesWall(map, next)) walker[axis] = next[axis];
    else walker[axis] = Math.floor(walker[axis]) + (move > 0 ? 1 - HALF - GAP : HALF + GAP);
  }
}

/** The `step` of both games, which the page also predicts with. */
export function step(world: HeroWorld, player: Player, controls: Controls<Town> | undefined): void {
  const [hero] = world.tables.heroes.ownedBy(player);
  const hasFallen = hero && 'health' in hero && hero.health === 0;
  if (hero && controls?.to && !hasFallen) walk(world.level, hero, controls.to, SPEED);
}
