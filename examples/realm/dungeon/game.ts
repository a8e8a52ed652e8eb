import { defineGame, t } from 'tickwell';
import { goodsField } from '../goods.js';
import { heroFields, heroSchema } from '../hero.js';

export const HERO_HEALTH = 10;
export const MONSTER_HEALTH = 4;

/** The world's time of the last blow that a fighter dealt. */
const struckAt = t.int().default(0);

/** Each party that goes through the town's door gets a world of its own, which ends when the last of them has left. */
export const dungeon = defineGame({
  id: 'dungeon',
  name: 'Realm: dungeon',
  description: 'Its door is in the town',
  entry: 'server',
  seats: { max: 4 },
  ...heroSchema,
  tables: {
    heroes: t.table({ ...heroFields, health: t.int({ min: 0 }).default(HERO_HEALTH), struckAt }),
    monsters: t.table({ x: t.x(), y: t.y(), health: t.int().default(MONSTER_HEALTH), struckAt }),
    loot: t.table({ x: t.x(), y: t.y(), goods: goodsField }),
  },
  inputs: { drink: {} },
  timers: { carryHome: { player: t.player() } },
});

export type Dungeon = typeof dungeon;
