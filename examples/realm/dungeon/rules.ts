import type { Player, World } from 'tickwell';
import { goods, inWords } from '../goods.js';
import { arrivalAt, gain, owns, renamed, savedChanged, spend, steppedOnDoor, tell, tellWhyShut } from '../heroes.js';
import map from '../maps/dungeon.json' with { type: 'json' };
import { step } from '../step.js';
import { readTiled } from '../tiled.js';
import { TOWN_KEY, town } from '../town/game.js';
import { CARRY_HOME_MS, heroStrikes, monsterHunts } from './fight.js';
import { type Dungeon, dungeon, HERO_HEALTH } from './game.js';

const KEY = goods({ key: 1 });
const POTION = goods({ potion: 1 });
const PICK_UP_REACH = 0.7;

const level = readTiled('maps/dungeon.json', map, { required: ['spawn', 'door'], optional: ['monster', 'treasure'] });

function goHome(world: World<Dungeon>, player: Player): void {
  world.transfer(player, town, { key: TOWN_KEY, profile: { fromDungeon: true } });
}

export default dungeon.rules({
  outside: { load: () => level },
  start(world) {
    for (const { kind, x, y } of world.level.places) {
      if (kind === 'monster') world.tables.monsters.add({ x, y });
      if (kind === 'treasure')
        world.tables.loot.add({ x, y, goods: goods({ coin: world.random.int(2, 6), gem: world.random.int(0, 1) }) });
    }
  },

  /** A kick here fails the whole party's transfer, and undoes what `join` did for the others. */
  join(world, player) {
    const { account, name, sentBack } = world.players.info(player);
    if (!sentBack) {
      if (!owns(world, player, KEY)) return world.kick(player, `${name} has no key`);
      spend(world, player, KEY);
    }
    const { x, y } = arrivalAt(world, 'spawn');
    world.tables.heroes.add({ player, account, name, x, y, bag: world.saved(player).has, wasOnDoor: true });
  },
  leave: (world, player) => world.timers.clear('carryHome', player),
  renamed,
  savedChanged,

  step,
  tick(world) {
    const { heroes, monsters, loot } = world.tables;
    for (const hero of heroes) {
      if (!hero.health) continue;
      heroStrikes(world, hero);
      for (const found of loot.near(hero, PICK_UP_REACH)) {
        loot.remove(found);
        gain(world, hero.player, found.goods);
        tell(world, hero.player, `You found ${inWords(found.goods)}`);
      }
    }
    for (const monster of monsters) monsterHunts(world, monster);
    for (const player of steppedOnDoor(world)) goHome(world, player);
  },
  on: {
    drink(world, player) {
      const [hero] = world.tables.heroes.ownedBy(player);
      if (!hero.health) return { reject: 'It is too late for that' };
      if (hero.health === HERO_HEALTH) return { reject: 'You are not hurt' };
      if (!owns(world, player, POTION)) return { reject: 'You have no potion' };
      spend(world, player, POTION);
      hero.health = HERO_HEALTH;
    },
  },
  onTimer: {
    /** It tries again until the town has room, and `leave` clears it. */
    carryHome(world, { player }) {
      goHome(world, player);
      world.timers.set('carryHome', { afterMs: CARRY_HOME_MS, key: player }, { player });
    },
  },
  onTransferFailed: (world, { players, reason }) => tellWhyShut(world, players, reason),
});
