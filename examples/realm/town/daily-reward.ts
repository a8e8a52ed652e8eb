import type { Player, World } from 'tickwell';
import { goods, inWords } from '../goods.js';
import { gain, tell } from '../heroes.js';
import type { Town } from './game.js';

export const DAY_MS = 86_400_000;
const REWARD = goods({ coin: 25 });

const today = (world: World<Town>): number => Math.floor(world.now / DAY_MS);

/** A hero is rewarded once on each day that they are in town. */
export function reward(world: World<Town>, player: Player): void {
  if (world.saved(player).rewardDay >= today(world)) return;
  world.save(player, { rewardDay: today(world) });
  gain(world, player, REWARD);
  tell(world, player, `Your daily reward: ${inWords(REWARD)}`);
}

/** Rewards those who are in town, and sets the calendar for the next midnight in UTC. */
export function newDay(world: World<Town>): void {
  for (const player of world.players) reward(world, player);
  world.globals.nextRewardAt = (today(world) + 1) * DAY_MS;
  world.timers.set('newDay', { at: world.globals.nextRewardAt });
}
