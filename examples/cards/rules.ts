import type { Player } from 'tickwell';
import * as bank from './bank/client.js';
import { bot } from './bot.js';
import type { Card } from './cards.js';
import { adjustClock } from './clock.js';
import { thirtyOne } from './game.js';
import {
  dealIfReady,
  endTurn,
  FIRST_DEAL_MS,
  inRound,
  nextTurn,
  type Seat,
  seatOf,
  setPhase,
  settle,
  showdown,
  type Table,
} from './round.js';

const MAX_MISSED_TURNS = 3;
const SETTLE_AGAIN_MS = 5000;

/** Makes a move, if it is the player's turn. `act` returns the card that they took, for all to hear of. */
function play(
  world: Table,
  player: Player,
  move: 'swap' | 'swapAll' | 'pass' | 'knock',
  act?: (seat: Seat) => Card | void,
): { reject: string } | undefined {
  if (world.globals.turn !== player) return { reject: 'It is not your turn' };
  const seat = seatOf(world, player);
  seat.missedTurns = 0;
  world.emit('moved', { name: seat.name, move, took: act?.(seat) ?? undefined });
  endTurn(world, seat, move === 'pass');
}

function dealSoon(world: Table): void {
  if (world.globals.phase === 'waiting') world.timers.set('deal', { afterMs: FIRST_DEAL_MS });
}

function setAway(world: Table, player: Player, away: boolean): void {
  const seat = seatOf(world, player);
  seat.away = away;
  adjustClock(world, seat);
  if (!away) dealSoon(world);
}

export default thirtyOne.rules({
  start(world) {
    setPhase(world, 'waiting');
    world.setBots(world.options.fillTo);
  },

  join(world, player, { chips }) {
    world.tables.seats.add({ player, name: world.players.info(player).name, chips });
    dealSoon(world);
  },

  // The leaver's stake stays in the pot.
  leave(world, player) {
    const seat = seatOf(world, player);
    if (world.globals.phase !== 'playing' || !seat.dealtIn) return;
    seat.dealtIn = false;
    if (inRound(world).length < 2) showdown(world);
    else if (world.globals.turn === player) nextTurn(world, seat);
  },

  renamed(world, player) {
    seatOf(world, player).name = world.players.info(player).name;
  },

  away: (world, player) => setAway(world, player, true),
  back: (world, player) => setAway(world, player, false),

  on: {
    swap: (world, player, { give, take }) =>
      play(world, player, 'swap', ({ cards }) => {
        const { open } = world.globals;
        [cards[give], open[take]] = [open[take], cards[give]];
        return cards[give];
      }),

    swapAll: (world, player) =>
      play(world, player, 'swapAll', (seat) => {
        [seat.cards, world.globals.open] = [world.globals.open, seat.cards];
      }),

    pass: (world, player) => play(world, player, 'pass'),

    knock(world, player) {
      if (world.globals.knocked) return { reject: 'Someone has knocked already' };
      return play(world, player, 'knock', () => {
        world.globals.knocked = true;
      });
    },
  },

  onTimer: {
    deal: dealIfReady,
    settleAgain: settle,
    bankIsSlow({ globals }) {
      if (globals.bank === 'settling') globals.bank = 'unreachable';
    },
    patienceEnds(world) {
      for (const seat of inRound(world)) adjustClock(world, seat);
    },
    timeUp(world) {
      const [seat] = inRound(world).filter(({ player }) => player === world.globals.turn);
      world.emit('moved', { name: seat.name, move: 'timeUp' });
      if (++seat.missedTurns >= MAX_MISSED_TURNS) world.kick(seat.player, 'You missed three turns in a row');
      endTurn(world, seat, true);
    },
  },

  onResult: {
    settle(world, outcome) {
      world.globals.bank = outcome.ok ? 'settled' : 'unreachable';
      if (!outcome.ok) return world.timers.set('settleAgain', { afterMs: SETTLE_AGAIN_MS });
      for (const seat of world.tables.seats) {
        const { account } = world.players.info(seat.player);
        seat.chips = outcome.result.balances.find((balance) => balance.account === account)?.chips ?? seat.chips;
      }
      dealIfReady(world);
    },
  },

  outside: {
    // Someone may sit down while the bank is closed. They learn their chips after their first round.
    admit: async ({ account }) => ({ chips: await bank.chipsOf(account).catch(() => undefined) }),
    services: { settle: ({ payments }, { idempotencyKey, signal }) => bank.settle(payments, idempotencyKey, signal) },
  },

  bot,
});
