import type { Player, World } from 'tickwell';
import { dungeon } from '../dungeon/game.js';
import { tellWhyShut } from '../heroes.js';
import { isAt } from '../tiles.js';
import type { Town } from './game.js';

/** How near the door the rest of a party must be. */
const GATHERING_REACH = 4;

function partyOf(world: World<Town>, player: Player): Player[] {
  const { party } = world.players.info(player);
  return party === undefined ? [player] : [...world.players].filter((each) => world.players.info(each).party === party);
}

/** Sends a hero to a new dungeon, with all of their party who are in town. The dungeon's `join` takes the keys. */
export function enterDungeon(world: World<Town>, player: Player): void {
  const party = partyOf(world, player);
  for (const member of party) {
    const [hero] = world.tables.heroes.ownedBy(member);
    if (!world.players.info(member).connected) return tellWhyShut(world, party, `${hero.name} is away`);
    if (!isAt(world.level, hero, 'door', GATHERING_REACH))
      return tellWhyShut(world, party, `${hero.name} is too far from it`);
  }
  world.transfer(party, dungeon);
}
