import type { Row, World } from 'tickwell';
import { goods } from '../goods.js';
import { tell } from '../heroes.js';
import { walk } from '../step.js';
import { distance } from '../tiles.js';
import type { Dungeon } from './game.js';

const HERO = { reach: 1.3, restMs: 500 };
const MONSTER = { reach: 0.9, restMs: 900, sight: 4, speed: 0.1 };
export const CARRY_HOME_MS = 2000;

/** A hero strikes by themselves at a monster in reach, twice as hard with a sword. */
export function heroStrikes(world: World<Dungeon>, hero: Row<Dungeon, 'heroes'>): void {
  if (world.time - hero.struckAt < HERO.restMs) return;
  const [monster] = world.tables.monsters.near(hero, HERO.reach);
  if (!monster) return;
  hero.struckAt = world.time;
  monster.health -= world.saved(hero.player).has.sword ? 2 : 1;
  if (monster.health > 0) return;
  world.tables.monsters.remove(monster);
  const dropped = goods({ coin: world.random.int(3, 9), potion: world.random.int(0, 1) });
  world.tables.loot.add({ x: monster.x, y: monster.y, goods: dropped });
}

/** A monster goes for the nearest hero, and spares those who have fallen or are away. */
export function monsterHunts(world: World<Dungeon>, monster: Row<Dungeon, 'monsters'>): void {
  const [prey] = world.tables.heroes
    .near(monster, MONSTER.sight)
    .filter(({ player, health }) => health && world.players.info(player).connected)
    .sort((a, b) => distance(monster, a) - distance(monster, b));
  if (!prey) return;
  if (distance(monster, prey) > MONSTER.reach) return walk(world.level, monster, prey, MONSTER.speed);
  if (world.time - monster.struckAt < MONSTER.restMs) return;
  monster.struckAt = world.time;
  prey.health--;
  if (prey.health) return;
  const { player } = prey;
  tell(world, player, 'You have fallen, and will be carried back to town');
  world.timers.set('carryHome', { afterMs: CARRY_HOME_MS, key: player }, { player });
}
