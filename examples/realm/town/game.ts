import { defineGame, t } from 'tickwell';
import { vaultFields } from '../bank/game.js';
import { goodsField, ITEMS } from '../goods.js';
import { heroFields, heroSchema, MAX_GUILD_NAME } from '../hero.js';
import { MAX_NAME, MAX_SAYING } from '../tiles.js';

export const TOWN_KEY = 'main';

const point = t.record({ x: t.number(), y: t.number() });
const guild = t.string(MAX_GUILD_NAME);
const lot = { item: t.enum(...ITEMS), count: t.int({ min: 1, max: 1000 }).default(1) };

export const town = defineGame({
  id: 'town',
  name: 'Realm',
  description: 'A small town with a shop, a guild bank and a dungeon for your party',
  lasting: true,
  entry: 'listed',
  worlds: { [TOWN_KEY]: { options: {} } },
  seats: { max: 100 },
  ...heroSchema,
  profile: { fromDungeon: t.boolean().default(false) },
  globals: { nextRewardAt: t.int() },
  tables: {
    heroes: t.table({ ...heroFields, guild: guild.default('') }),
    npcs: t.table({
      kind: t.enum('shopkeeper', 'villager'),
      name: t.string(MAX_NAME),
      says: t.string(MAX_SAYING),
      x: t.x(),
      y: t.y(),
      home: point.visibleTo('nobody'),
      goal: point.visibleTo('nobody'),
      wander: t.int().visibleTo('nobody'),
    }),
    /** Each hero may have one offer open. It holds nothing: both bags are checked when it is accepted. */
    offers: t
      .table({ from: t.owner(), to: t.player(), give: goodsField, want: goodsField, seenBy: t.audience() })
      .visibleTo('seenBy'),
    /** What a member last heard from their guild's bank. */
    statements: t.table({ player: t.owner(), ...vaultFields }).visibleTo('owner'),
    /** Deposits that came back while their hero was out of town. */
    parcels: t.table({ account: t.int().key(), goods: goodsField }).visibleTo('nobody'),
  },
  inputs: {
    buy: lot,
    sell: lot,
    offer: { to: t.player(), give: goodsField, want: goodsField },
    accept: { offer: t.ref('offers') },
    decline: { offer: t.ref('offers') },
    joinGuild: { guild },
    admit: { applicant: t.int() },
    deposit: { goods: goodsField },
    withdraw: { goods: goodsField },
  },
  serverInputs: {
    statement: vaultFields,
    payout: { account: t.int(), goods: goodsField },
  },
  timers: { newDay: {} },
});

export type Town = typeof town;
