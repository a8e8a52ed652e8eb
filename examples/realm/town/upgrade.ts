import type { World } from 'tickwell';
import { reachableFrom } from '../paths.js';
import { touchesWall } from '../step.js';
import { distance, isDoor, placeOf, sameTile } from '../tiles.js';
import type { Town } from './game.js';
import { placeNpcs } from './npcs.js';

/** Fits the town to a map that may have changed. A hero who is in a wall, or walled in, goes to the nearest open tile. */
export function upgrade(world: World<Town>): void {
  const { level } = world;
  const open = reachableFrom(level, placeOf(level, 'spawn'));
  for (const hero of world.tables.heroes) {
    if (touchesWall(level, hero) || !open.some((tile) => sameTile(tile, hero))) {
      const nearest = open.reduce((best, tile) => (distance(tile, hero) < distance(best, hero) ? tile : best));
      hero.x = nearest.x;
      hero.y = nearest.y;
    }
    // A door that has moved under a hero's feet must not cost them a key.
    hero.wasOnDoor = isDoor(level, hero);
  }
  placeNpcs(world);
}
