import type { Player, Row, World } from 'tickwell';
import { DECK, PERFECT, worthOf } from './cards.js';
import { beginTurn, endClock } from './clock.js';
import { PATIENCE_MS, STAKE, type thirtyOne } from './game.js';

export type Table = World<typeof thirtyOne>;
export type Seat = Row<typeof thirtyOne, 'seats'>;

export const FIRST_DEAL_MS = 1500;
export const SHOWDOWN_MS = 6000;
/** The players are told of a bank that has not answered by then. */
export const SLOW_BANK_MS = 3000;

export const seatOf = ({ tables }: Table, player: Player): Seat => tables.seats.ownedBy(player)[0];
export const inRound = ({ tables }: Table): Seat[] => [...tables.seats].filter(({ dealtIn }) => dealtIn);

export function setPhase(world: Table, phase: Table['globals']['phase']): void {
  world.globals.phase = phase;
  world.setListing({ phase });
}

/** Deals a round, once the last is paid for and has been shown for long enough. Nobody stakes while away. */
export function dealIfReady(world: Table): void {
  const { globals } = world;
  if (globals.phase === 'playing' || globals.bank !== 'settled' || world.timers.remaining('deal')) return;
  const seats = [...world.tables.seats].filter(({ away }) => !away);
  for (const seat of world.tables.seats)
    Object.assign(seat, { cards: [], shownTo: 'owner', dealtIn: false, done: false, won: 0 });
  Object.assign(globals, { open: [], knocked: false, pot: 0, passes: 0 });
  if (seats.length < 2) return setPhase(world, 'waiting');

  const deck = world.random.shuffle(DECK);
  for (const seat of seats) Object.assign(seat, { cards: deck.splice(0, 3), dealtIn: true, patienceMs: PATIENCE_MS });
  globals.open = deck.splice(0, 3);
  globals.stock = deck;
  globals.pot = STAKE * seats.length;
  const people = seats.map(({ player }) => world.players.info(player)).filter(({ bot }) => !bot);
  globals.payments = people.map(({ account }) => ({ account, chips: -STAKE }));
  setPhase(world, 'playing');
  beginTurn(world, seats[globals.round++ % seats.length]);
  if (seats.some(({ cards }) => worthOf(cards) === PERFECT)) showdown(world);
}

/** A call that failed may have reached the bank all the same. Under one key, the bank pays a round only once. */
export function settle(world: Table): void {
  world.call('settle', { payments: world.globals.payments }, { key: world.globals.round });
}

export function showdown(world: Table): void {
  const { globals } = world;
  const seats = inRound(world);
  const best = Math.max(...seats.map(({ cards }) => worthOf(cards)));
  const winners = seats.filter(({ cards }) => worthOf(cards) === best);
  // Someone who wins because the others left need not show their hand.
  if (seats.length > 1) for (const seat of seats) seat.shownTo = 'all';
  for (const winner of winners) {
    winner.won = globals.pot / winners.length;
    const payment = globals.payments.find(({ account }) => account === world.players.info(winner.player).account);
    if (payment) payment.chips += winner.won;
    world.score(winner.player, winner.won);
  }
  globals.turn = undefined;
  globals.bank = 'settling';
  setPhase(world, 'showdown');
  endClock(world);
  world.timers.set('bankIsSlow', { afterMs: SLOW_BANK_MS });
  world.timers.set('deal', { afterMs: SHOWDOWN_MS });
  settle(world);
}

/** Gives the turn to the next player who still has one, or else ends the round. */
export function nextTurn(world: Table, after: Seat): void {
  const waiting = inRound(world).filter(({ done }) => !done);
  const next = waiting.find(({ player }) => player > after.player) ?? waiting.at(0);
  if (next) beginTurn(world, next);
  else showdown(world);
}

export function endTurn(world: Table, seat: Seat, passed: boolean): void {
  const { globals } = world;
  seat.done = globals.knocked;
  globals.passes = passed ? globals.passes + 1 : 0;
  if (worthOf(seat.cards) === PERFECT) return showdown(world);
  if (globals.passes >= inRound(world).length) {
    if (globals.stock.length < 3) return showdown(world);
    globals.open = globals.stock.splice(0, 3);
    globals.passes = 0;
  }
  nextTurn(world, seat);
}
