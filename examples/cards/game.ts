import { defineGame, t } from 'tickwell';
import { RANKS, SUITS } from './cards.js';

export const SEATS = 4;
/** What each player puts in the pot. It divides evenly among any number of winners. */
export const STAKE = 12;
/** How long the clock of one round waits for each player, in all. */
export const PATIENCE_MS = 60_000;

const card = t.record({ rank: t.enum(...RANKS), suit: t.enum(...SUITS) });
const three = t.list(card, 3);
const place = t.int({ min: 0, max: 2 });
const name = t.string(32);
const chips = t.optional(t.int());
const payments = t.list(t.record({ account: t.int(), chips: t.int() }), SEATS);

export const thirtyOne = defineGame({
  id: 'thirty-one',
  name: 'Thirty-One',
  description: 'Swap cards for the best hand in one suit, and knock when you dare',
  seats: { max: SEATS, overflow: 'spectate', silenceMs: 3000 },
  leaderboard: 'total',
  options: {
    turnSeconds: t.int({ min: 5, max: 600 }).default(20),
    /** Bots make the table up to this many players. */
    fillTo: t.int({ min: 0, max: SEATS }).default(3),
  },
  profile: { chips },
  globals: {
    phase: t.enum('waiting', 'playing', 'showdown'),
    round: t.int({ min: 0 }),
    /** The three cards that lie face up. */
    open: three,
    turn: t.optional(t.player()),
    /** The world's time at which the turn runs out. */
    deadline: t.number(),
    /** Since when the clock has stood still. The deadline moves on when it starts again. */
    stoppedAt: t.optional(t.number()),
    knocked: t.boolean(),
    pot: t.int({ min: 0 }),
    bank: t.enum('settled', 'settling', 'unreachable'),
    stock: t.list(card, 32).visibleTo('nobody'),
    passes: t.int({ min: 0 }).visibleTo('nobody'),
    /** What each person wins or loses by this round. It outlasts the seat of one who leaves. */
    payments: payments.visibleTo('nobody'),
  },
  tables: {
    seats: t.table({
      player: t.owner(),
      name,
      /** Absent for a bot, and while the bank has not said. */
      chips,
      cards: three.default([]).visibleTo('shownTo'),
      shownTo: t.audience().default('owner'),
      /** False for someone who waits for the next deal. */
      dealtIn: t.boolean().default(false),
      /** Whether the player has knocked, or has had their turn after a knock. */
      done: t.boolean().default(false),
      won: t.int({ min: 0 }).default(0),
      away: t.boolean().default(false),
      patienceMs: t.int().default(PATIENCE_MS).visibleTo('nobody'),
      missedTurns: t.int({ min: 0 }).default(0).visibleTo('nobody'),
    }),
  },
  inputs: { swap: { give: place, take: place }, swapAll: {}, pass: {}, knock: {} },
  events: {
    moved: { name, move: t.enum('swap', 'swapAll', 'pass', 'knock', 'timeUp'), took: t.optional(card) },
  },
  timers: { deal: {}, timeUp: {}, patienceEnds: {}, bankIsSlow: {}, settleAgain: {} },
  services: { settle: { request: { payments }, result: { balances: payments } } },
});
