import { join } from 'node:path';
import { expect } from 'vitest';
import { surplus } from '../../examples/realm/audit.js';
import { enterRealm, goThroughDoor, isInTown, walkTo } from '../../examples/realm/client.js';
import { goods } from '../../examples/realm/goods.js';
import { editedGame } from '../support/process/edited-game.js';
import type { Cast } from './run.js';

const BOTS = 12;
const GUILDS = ['owls', 'larks', 'rooks'];

async function inTown(session, seat, random) {
  const errand = random.pick(['bank', 'bank', 'trade', 'door']);
  const some = () => goods({ coin: random.int(1, 5) });
  if (errand === 'door') {
    if (!seat.mine.heroes[0]?.bag.key && (await walkTo(seat, 'shopkeeper'))) await seat.send('buy', { item: 'key' });
    return 'seat' in (await goThroughDoor(session, seat));
  }
  if (errand === 'trade') {
    const offer = seat.state.offers.find(({ to }) => to === seat.player);
    if (offer) await seat.send('accept', { offer: offer.id }, { stored: true });
    const to = random.pick([...seat.state.heroes, seat]).player;
    return (await seat.send('offer', { to, give: some(), want: some() })).ok;
  }
  if (!(await walkTo(seat, 'bank'))) return false;
  // Those whom a guild has not admitted get their deposits back.
  await seat.send('joinGuild', { guild: random.pick(GUILDS) });
  for (const { account } of seat.mine.statements[0]?.applicants ?? []) await seat.send('admit', { applicant: account });
  for (let i = 0; i < 10; i++) await seat.send(random.pick(['deposit', 'withdraw']), { goods: some() });
  return true;
}

async function audit({ sessions, ask, inspect }) {
  const worldsOf = async (game: string) => (await ask('worlds', { game, after: 0, limit: 100_000 })).worlds;
  const [town] = await worldsOf('town');
  const inhabited = [town, ...(await worldsOf('dungeon')).filter(({ players }) => players)];
  const places = await Promise.all(
    inhabited.map(async ({ id }) => (await inspect(id)).heroes.items.map(({ account }) => [account, id])),
  );
  const inOrder = (pairs) => pairs.sort(([a], [b]) => a - b);
  expect(inOrder(places.flat())).toEqual(inOrder(sessions.map(({ account, seat }) => [account.id, seat.world])));

  for (const session of sessions) await session.seat.leave();
  const heroes = await Promise.all(
    sessions.map(async ({ account }) =>
      JSON.parse((await ask('saved', { game: 'town', account: account.id })).message),
    ),
  );
  const banks = await Promise.all((await worldsOf('bank')).map(async ({ id }) => (await inspect(id)).globals.items[0]));
  expect(surplus({ heroes, banks, parcels: (await inspect(town.id)).parcels.items })).toEqual(goods());
  return { coinsInBanks: banks.reduce((sum, bank) => sum + bank.goods.coin, 0) };
}

/** The heroes of examples/realm, who walk between its shop, its bank and its door. */
export function realm(): Cast {
  const folder = editedGame('examples/realm');
  return {
    folder,
    rules: ['town', 'dungeon', 'bank'].map((game) => join(folder, game, 'game.ts')),
    bots: BOTS,
    movesPerFault: BOTS,
    async enter(sessions) {
      for (const session of sessions) await enterRealm(session);
    },
    async act(session, random) {
      const { seat } = session;
      if (isInTown(seat)) return inTown(session, seat, random);
      // Loot pays for the next key.
      await walkTo(seat, 'treasure');
      return 'seat' in (await goThroughDoor(session, seat));
    },
    audit,
  };
}
