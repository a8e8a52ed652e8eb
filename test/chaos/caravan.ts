import { join } from 'node:path';
import { expect } from 'vitest';
import { FIRST_PURSE, MARKETS } from '../fixtures/caravan/schemas.js';
import { editedGame } from '../support/process/edited-game.js';
import { until } from '../support/until.js';
import type { Cast } from './run.js';

const BOTS = 10;
/** A new bank opens after so many moves, and the older ones are used less and less, and so sleep. */
const MOVES_PER_BANK = 150;

const sum = (list, name: string) => list.reduce((total, each) => total + each[name], 0);

async function audit({ sessions, ask }) {
  const report = ({ id }) =>
    ask('send', { world: id, input: 'report' }).then(
      () => undefined,
      ({ message }) => JSON.parse(message),
    );
  const worldsOf = async (game: string) => (await ask('worlds', { game, after: 0, limit: 100_000 })).worlds;
  const reportsOf = async (game: string) => Promise.all((await worldsOf(game)).map(report));
  const accounts = sessions.map(({ account }) => account.id).sort((a, b) => a - b);

  const inhabited = [...(await worldsOf('market')), ...(await worldsOf('mine')).filter(({ players }) => players)];
  const places = (await Promise.all(inhabited.map(report))).flatMap((each, i) =>
    each.accounts.map((account) => [account, inhabited[i].id]),
  );
  expect(places.sort(([a], [b]) => a - b)).toEqual(
    accounts.map((id) => [id, sessions.find(({ account }) => account.id === id).seat.world]),
  );

  for (const { seat } of sessions) await seat.leave();
  // Nothing wakes the banks now but their own calendars.
  await until(async () => (await worldsOf('bank')).every(({ asleep, wakeAt }) => asleep && !wakeAt));
  const banks = await reportsOf('bank');
  const traders = await Promise.all(
    accounts.map(async (account) => JSON.parse((await ask('saved', { game: 'market', account })).message)),
  );
  const holders = [...traders, ...banks, ...(await reportsOf('market'))];
  expect({ coins: sum(holders, 'coins'), gems: sum(holders, 'gems') }).toEqual({
    coins: BOTS * FIRST_PURSE.coins,
    gems: BOTS * FIRST_PURSE.gems,
  });
  expect(traders.filter(({ inside, twice }) => inside || twice)).toEqual([]);
  expect(
    banks.filter(({ set, fired, misfired, outOfOrder }) => !set || set !== fired || misfired || outOfOrder),
  ).toEqual([]);
  return { banks: banks.length, lettersAndTimers: sum(banks, 'fired') };
}

/** Bots that trade, bank and go through doors with no walk in between, so that each fault meets many of these half done. */
export function caravan(): Cast {
  const folder = editedGame('test/fixtures/caravan');
  let moves = 0;
  return {
    folder,
    rules: ['market', 'mine', 'bank'].map((game) => join(folder, game, 'game.ts')),
    bots: BOTS,
    movesPerFault: 20 * BOTS,
    async enter(sessions) {
      for (const [i, session] of sessions.entries()) await session.play('market', { key: MARKETS[i % 2] });
      for (const i of [0, 1]) await sessions[i + 2].joinParty((await sessions[i].party()).code);
    },
    async act({ seat }, random) {
      const goods = { coins: random.int(0, 20), gems: random.int(0, 2) };
      const bank = `guild ${Math.floor((moves++ / MOVES_PER_BANK) * (1 - random.float() ** 8))}`;
      const move =
        seat.schema.id === 'mine'
          ? 'out'
          : random.pick(['trade', 'deposit', 'deposit', 'withdraw', 'withdraw', 'door']);
      if (move === 'out') return (await seat.send('door', { to: random.pick(MARKETS) })).ok;
      if (move === 'door') return (await seat.send('door', { to: random.pick([...MARKETS, '', 'shaft']) })).ok;
      if (move !== 'trade') return (await seat.send(move, { bank, ...goods })).ok;
      // The last frame of a player who goes through a door may show an empty market.
      const { account } = seat.state.purses.length ? random.pick(seat.state.purses) : { account: 0 };
      return (await seat.send('trade', { account, ...goods }, { stored: true })).ok;
    },
    audit,
  };
}
