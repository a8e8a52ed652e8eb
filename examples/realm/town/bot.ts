import type { Bot } from 'tickwell';
import { covers, type Goods, goods, ITEMS, PRICES, THINGS } from '../goods.js';
import { waypoint } from '../paths.js';
import { distance, placeOf } from '../tiles.js';
import type { Town } from './game.js';

const REST_MS = 600;
const GUILDS = 4;

/** A few of one of the things in a bag or a vault, if it has any. */
function someOf(me: Bot<Town>, held: Goods): Goods | undefined {
  const things = THINGS.filter((thing) => held[thing]);
  if (!things.length) return undefined;
  const thing = me.random.pick(things);
  return goods({ [thing]: me.random.int(1, Math.min(held[thing], 10)) });
}

function shop(me: Bot<Town>, bag: Goods): void {
  const item = me.random.pick(ITEMS);
  if (bag[item]) me.send('sell', { item });
  else if (bag.coin >= (PRICES[item].asks ?? Infinity)) me.send('buy', { item });
}

function bank(me: Bot<Town>, bag: Goods): void {
  const [statement] = me.mine.statements;
  if (!statement) return me.send('joinGuild', { guild: `bots ${me.player % GUILDS}` });
  for (const { account } of statement.applicants) me.send('admit', { applicant: account });
  const action = me.random.pick(['deposit', 'withdraw'] as const);
  const some = someOf(me, action === 'deposit' ? bag : statement.goods);
  if (some) me.send(action, { goods: some });
}

function trade(me: Bot<Town>, bag: Goods): void {
  const others = me.state.heroes.filter(({ player }) => player !== me.player);
  const give = someOf(me, bag);
  if (give && others.length)
    me.send('offer', { to: me.random.pick(others).player, give, want: goods({ coin: me.random.int(1, 10) }) });
}

const ERRANDS = [
  { place: 'shopkeeper', act: shop },
  { place: 'bank', act: bank },
  { place: 'spawn', act: trade },
] as const;

/** Runs errands between the shop, the bank and the square, and takes any offer that it can pay for. It stays in town. */
export function bot(me: Bot<Town>): () => void {
  let errand = me.random.pick(ERRANDS);
  let restsUntil = 0;

  return () => {
    const [hero] = me.mine.heroes;
    if (!hero || me.time < restsUntil) return;
    const offer = me.state.offers.find(({ to }) => to === me.player);
    const goal = placeOf(me.level, errand.place);
    if (!offer && distance(hero, goal) > 1) return me.control({ to: waypoint(me.level, hero, goal) });

    me.control({});
    restsUntil = me.time + REST_MS;
    if (offer) return me.send(covers(hero.bag, offer.want) ? 'accept' : 'decline', { offer: offer.id });
    errand.act(me, hero.bag);
    errand = me.random.pick(ERRANDS);
  };
}
