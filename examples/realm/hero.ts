import { t } from 'tickwell';
import { goods, goodsField } from './goods.js';
import { levelFields, MAX_TILES } from './tiles.js';

export const TICK_MS = 50;
export const STARTING_PURSE = goods({ coin: 100 });
export const MAX_GUILD_NAME = 24;
export const MAX_TEXT = 300;

const coordinate = t.number({ min: -MAX_TILES, max: 2 * MAX_TILES, step: 1 / 16 });

/** What the schemas of the town and the dungeon have in common. */
export const heroSchema = {
  tickMs: TICK_MS,
  space: { width: MAX_TILES, height: MAX_TILES },
  level: levelFields,
  /** The point that the hero walks straight towards. A point, unlike a direction, is not overshot through lag. */
  controls: { to: t.optional(t.record({ x: coordinate, y: coordinate })) },
  events: { notice: { text: t.string(MAX_TEXT) }, doorShut: { reason: t.string(MAX_TEXT) } },
  savedAs: 'hero',
  saved: {
    has: goodsField.default(STARTING_PURSE),
    /** All that the realm has made for this hero, and all that it has taken back. See `audit.ts`. */
    gained: goodsField.default(STARTING_PURSE).visibleTo('nobody'),
    spent: goodsField.visibleTo('nobody'),
    /** The guild whose bank the hero uses. That bank knows whether they are a member. */
    guild: t.string(MAX_GUILD_NAME).default(''),
    /** The day of the last daily reward, counted from 1970. */
    rewardDay: t.int().default(-1),
  },
} as const;

/** The fields of a row of `heroes`, in either game. */
export const heroFields = {
  player: t.owner(),
  account: t.int(),
  name: t.string(),
  x: t.x(),
  y: t.y(),
  /** A copy of the saved `has`, for the page. Rules never go by it. */
  bag: goodsField.visibleTo('owner'),
  wasOnDoor: t.boolean().default(false).visibleTo('nobody'),
};
