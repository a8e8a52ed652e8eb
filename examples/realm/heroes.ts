import type { Player, World } from 'tickwell';
import type { Dungeon } from './dungeon/game.js';
import { covers, type Goods, minus, plus } from './goods.js';

import { reachableFrom } from './paths.js';
import { isDoor, type PlaceKind, type Point, placeOf } from './tiles.js';
import type { Town } from './town/game.js';

const ARRIVAL_TILES = 13;

/** A world that heroes walk in. */
export type HeroWorld = World<Town> | World<Dungeon>;

/** TypeScript cannot call a generic method of two games at once. Both have the same events. */
const eventsOf = (world: HeroWorld): Pick<World<Town>, 'emit'> => world as World<Town>;

export function tell(world: HeroWorld, player: Player, text: string): void {
  eventsOf(world).emit('notice', { text }, { to: player });
}

export function tellWhyShut(world: HeroWorld, players: readonly Player[], reason: string): void {
  eventsOf(world).emit('doorShut', { reason }, { to: [...players] });
}

/** The tile of a place or, if a hero stands there, a free one close by. */
export function arrivalAt(world: HeroWorld, kind: PlaceKind): Point {
  const { level, tables } = world;
  const tiles = reachableFrom(level, placeOf(level, kind)).slice(0, ARRIVAL_TILES);
  return tiles.find((tile) => !isDoor(level, tile) && !tables.heroes.near(tile, 1).length) ?? tiles[0];
}

export function renamed(world: HeroWorld, player: Player): void {
  for (const hero of world.tables.heroes.ownedBy(player)) hero.name = world.players.info(player).name;
}

/** Those who have stepped onto a door since the last call. One who stays on it is not named again. */
export function steppedOnDoor(world: HeroWorld): Player[] {
  const players: Player[] = [];
  for (const hero of world.tables.heroes) {
    const isOn = isDoor(world.level, hero);
    if (isOn && !hero.wasOnDoor) players.push(hero.player);
    hero.wasOnDoor = isOn;
  }
  return players;
}

export const owns = (world: HeroWorld, player: Player, goods: Goods): boolean => covers(world.saved(player).has, goods);

function carry(world: HeroWorld, player: Player, has: Goods): void {
  world.save(player, { has });
  for (const hero of world.tables.heroes.ownedBy(player)) hero.bag = has;
}

/** For goods that come from another hero or a bank. */
export function receive(world: HeroWorld, player: Player, goods: Goods): void {
  carry(world, player, plus(world.saved(player).has, goods));
}

/** For goods that go to another hero or a bank. It throws unless the hero `owns` them. */
export function handOver(world: HeroWorld, player: Player, goods: Goods): void {
  carry(world, player, minus(world.saved(player).has, goods));
}

/** The only way that goods enter the realm. */
export function gain(world: HeroWorld, player: Player, goods: Goods): void {
  receive(world, player, goods);
  world.save(player, { gained: plus(world.saved(player).gained, goods) });
}

/** The only way that goods leave the realm. */
export function spend(world: HeroWorld, player: Player, goods: Goods): void {
  handOver(world, player, goods);
  world.save(player, { spent: plus(world.saved(player).spent, goods) });
}

/** Shows a hero what `tickwell save` has done to their bag. */
export function savedChanged(world: HeroWorld, player: Player): void {
  for (const hero of world.tables.heroes.ownedBy(player)) hero.bag = world.saved(player).has;
}
