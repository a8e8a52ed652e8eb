import type { Player, World } from 'tickwell';
import { type Goods, goods, type Item, inWords, PRICES } from '../goods.js';
import { gain, owns, spend } from '../heroes.js';
import { isAt } from '../tiles.js';
import type { Answer } from './answer.js';
import type { Town } from './game.js';

interface Lot {
  readonly item: Item;
  readonly count: number;
}

function exchange(world: World<Town>, player: Player, paid: Goods, got: Goods): Answer {
  const [hero] = world.tables.heroes.ownedBy(player);
  if (!isAt(world.level, hero, 'shopkeeper')) return { reject: 'Walk up to the shopkeeper first' };
  if (!owns(world, player, paid)) return { reject: `You do not have ${inWords(paid)}` };
  spend(world, player, paid);
  gain(world, player, got);
}

export function buy(world: World<Town>, player: Player, { item, count }: Lot): Answer {
  const { asks } = PRICES[item];
  if (asks === undefined) return { reject: `The shop sells no ${item}s` };
  return exchange(world, player, goods({ coin: asks * count }), goods({ [item]: count }));
}

export function sell(world: World<Town>, player: Player, { item, count }: Lot): Answer {
  return exchange(world, player, goods({ [item]: count }), goods({ coin: PRICES[item].pays * count }));
}
