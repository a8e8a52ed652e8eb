import type { Player, World } from 'tickwell';
import { type Goods, inWords, isNothing } from '../goods.js';
import { handOver, owns, receive, tell } from '../heroes.js';
import type { Answer } from './answer.js';
import type { Town } from './game.js';

const GONE = { reject: 'That offer is no longer open' };

/** A new offer replaces the hero's last under a new id, so nobody accepts terms that they have not seen. */
export function offer(world: World<Town>, from: Player, terms: { to: Player; give: Goods; want: Goods }): Answer {
  const { to, give, want } = terms;
  if (to === from || !world.players.has(to)) return { reject: 'Choose another hero who is in town' };
  if (isNothing(give) && isNothing(want)) return { reject: 'Put something in the offer' };
  if (!owns(world, from, give)) return { reject: `You do not have ${inWords(give)}` };
  const { offers } = world.tables;
  for (const old of offers.ownedBy(from)) offers.remove(old);
  offers.add({ from, to, give, want, seenBy: [from, to] });
}

/** Both heroes' records are saved in this one step, so a crash keeps all of a trade or none. */
export function accept(world: World<Town>, player: Player, { offer: id }: { offer: number }): Answer {
  const open = world.tables.offers.get(id);
  if (open?.to !== player) return GONE;
  const { from, give, want } = open;
  if (!owns(world, player, want)) return { reject: `You do not have ${inWords(want)}` };
  if (!owns(world, from, give)) return { reject: `They no longer have ${inWords(give)}` };
  handOver(world, from, give);
  handOver(world, player, want);
  receive(world, from, want);
  receive(world, player, give);
  world.tables.offers.remove(open);
  tell(world, from, `${world.players.info(player).name} accepted your offer`);
}

/** Either side may call an offer off. */
export function decline(world: World<Town>, player: Player, { offer: id }: { offer: number }): Answer {
  const open = world.tables.offers.get(id);
  if (!open || (open.to !== player && open.from !== player)) return GONE;
  world.tables.offers.remove(open);
  if (open.to === player) tell(world, open.from, `${world.players.info(player).name} declined your offer`);
}

export function dropOffersTo(world: World<Town>, player: Player): void {
  for (const open of world.tables.offers) if (open.to === player) world.tables.offers.remove(open);
}
