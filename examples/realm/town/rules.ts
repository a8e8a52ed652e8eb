import { bank } from '../bank/game.js';
import { arrivalAt, renamed, savedChanged, steppedOnDoor, tell, tellWhyShut } from '../heroes.js';
import map from '../maps/town.json' with { type: 'json' };
import { step } from '../step.js';
import { admit, collectParcel, deposit, joinGuild, payOut, refund, showStatement, withdraw } from './banking.js';
import { bot } from './bot.js';
import { newDay, reward } from './daily-reward.js';
import { enterDungeon } from './door.js';
import { town } from './game.js';
import { townLevel } from './level.js';
import { moveVillagers, placeNpcs } from './npcs.js';
import { buy, sell } from './shop.js';
import { accept, decline, dropOffersTo, offer } from './trade.js';
import { upgrade } from './upgrade.js';

const NOT_BY_MAIL = { reject: 'The town takes this only from a bank' };

export default town.rules({
  // `tickwell dev` watches the map because it is imported. It would not watch a file that `load` read.
  outside: { load: () => townLevel(map) },
  start(world) {
    placeNpcs(world);
    newDay(world);
  },
  upgrade,

  join(world, player, { fromDungeon }) {
    const { account, name } = world.players.info(player);
    const { has, guild } = world.saved(player);
    const { x, y } = arrivalAt(world, fromDungeon ? 'landing' : 'spawn');
    const hero = world.tables.heroes.add({ player, account, name, guild, x, y, bag: has, wasOnDoor: true });
    collectParcel(world, hero);
    reward(world, player);
  },
  leave: dropOffersTo,
  renamed,
  savedChanged,

  step,
  tick(world) {
    moveVillagers(world);
    for (const player of steppedOnDoor(world)) enterDungeon(world, player);
  },
  on: { buy, sell, offer, accept, decline, joinGuild, admit, deposit, withdraw },
  onTimer: { newDay },

  onServer: {
    statement: (world, vault, { from }) => (from ? showStatement(world, from.key, vault) : NOT_BY_MAIL),
    payout: (world, { account, goods }, { from }) => (from ? payOut(world, account, goods) : NOT_BY_MAIL),
  },
  onReturned(world, letter) {
    // Each letter to a bank names the account that it is for.
    const player = world.players.byAccount(Number(letter.payload.account));
    if (player) tell(world, player, letter.reason);
    if (letter.is(bank, 'deposit')) refund(world, letter.payload.account, letter.payload.goods);
  },
  onTransferFailed: (world, { players, reason }) => tellWhyShut(world, players, reason),

  bot,
});
