import type { Player, Row, World } from 'tickwell';
import { type Bank, bank } from '../bank/game.js';
import { type Goods, inWords, isNothing, plus } from '../goods.js';
import { handOver, owns, receive, tell } from '../heroes.js';
import { isAt } from '../tiles.js';
import type { Answer } from './answer.js';
import type { Town } from './game.js';

const GUILD_NAME = /^[a-z0-9][a-z0-9 -]*$/;
const TOO_FAR = { reject: 'Walk up to the bank first' };
const NO_GOODS = { reject: 'Choose some coins or items' };

type Hero = Row<Town, 'heroes'>;

/** Lets a hero who stands at the bank, and has named a guild, do business. */
function atCounter(world: World<Town>, player: Player, business: (hero: Hero) => Answer): Answer {
  const [hero] = world.tables.heroes.ownedBy(player);
  if (!isAt(world.level, hero, 'bank')) return TOO_FAR;
  return hero.guild ? business(hero) : { reject: 'Join a guild first' };
}

function dropStatement(world: World<Town>, player: Player): void {
  for (const old of world.tables.statements.ownedBy(player)) world.tables.statements.remove(old);
}

export function joinGuild(world: World<Town>, player: Player, { guild: typed }: { guild: string }): Answer {
  const [hero] = world.tables.heroes.ownedBy(player);
  if (!isAt(world.level, hero, 'bank')) return TOO_FAR;
  const guild = typed.trim().toLowerCase();
  if (!GUILD_NAME.test(guild)) return { reject: "A guild's name has letters from a to z, digits, spaces and hyphens" };
  if (guild !== hero.guild) {
    dropStatement(world, player);
    hero.guild = guild;
    world.save(player, { guild });
  }
  world.post(bank, guild, 'apply', { account: hero.account, name: hero.name });
}

export function admit(world: World<Town>, player: Player, { applicant }: { applicant: number }): Answer {
  return atCounter(
    world,
    player,
    ({ guild, account }) => void world.post(bank, guild, 'admit', { account, applicant }),
  );
}

/** The goods leave the hero's record in the same commit as the letter. */
export function deposit(world: World<Town>, player: Player, { goods }: { goods: Goods }): Answer {
  return atCounter(world, player, ({ guild, account }) => {
    if (isNothing(goods)) return NO_GOODS;
    if (!owns(world, player, goods)) return { reject: `You do not have ${inWords(goods)}` };
    handOver(world, player, goods);
    world.post(bank, guild, 'deposit', { account, goods });
  });
}

export function withdraw(world: World<Town>, player: Player, { goods }: { goods: Goods }): Answer {
  return atCounter(world, player, ({ guild, account }) => {
    if (isNothing(goods)) return NO_GOODS;
    world.post(bank, guild, 'withdraw', { account, goods });
  });
}

/** Shows a bank's statement to those of its members who are in town. */
export function showStatement(world: World<Town>, guild: string | undefined, vault: World<Bank>['globals']): void {
  for (const { player, account, guild: own } of world.tables.heroes) {
    if (own !== guild) continue;
    dropStatement(world, player);
    if (vault.members.some((member) => member.account === account)) world.tables.statements.add({ player, ...vault });
  }
}

/** A rejection sends the goods back to the bank. */
export function payOut(world: World<Town>, account: number, goods: Goods): Answer {
  const player = world.players.byAccount(account);
  if (!player) return { reject: 'The hero is not in town' };
  receive(world, player, goods);
  tell(world, player, `You withdrew ${inWords(goods)}`);
}

/** A returned letter cannot be rejected, so the town keeps the goods of a hero who is not there. */
export function refund(world: World<Town>, account: number, goods: Goods): void {
  const player = world.players.byAccount(account);
  const parcel = world.tables.parcels.byKey(account);
  if (player) receive(world, player, goods);
  else if (parcel) parcel.goods = plus(parcel.goods, goods);
  else world.tables.parcels.add({ account, goods });
}

export function collectParcel(world: World<Town>, { player, account }: Hero): void {
  const parcel = world.tables.parcels.byKey(account);
  if (!parcel) return;
  receive(world, player, parcel.goods);
  world.tables.parcels.remove(parcel);
  tell(world, player, `The bank sent back ${inWords(parcel.goods)} while you were away`);
}
