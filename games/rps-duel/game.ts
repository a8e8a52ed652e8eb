import { defineGame, t } from 'tickwell';

export const HANDS = ['rock', 'paper', 'scissors'] as const;
export type Hand = (typeof HANDS)[number];
export const BEATS = { rock: 'scissors', paper: 'rock', scissors: 'paper' } as const;

export const WINS_NEEDED = 3;
export const ROUND_MS = 15_000;

const hand = t.optional(t.enum(...HANDS));
const count = t.int({ min: 0 });
const flag = t.boolean().default(false);
const winner = t.optional(t.player());

export const rpsDuel = defineGame({
  id: 'rps-duel',
  name: 'RPS Duel',
  description: 'Rock Paper Scissors against another person. The first to three wins',
  seats: { max: 2 },
  queue: { size: 2 },
  leaderboard: 'total',
  options: { rated: t.boolean().default(true) },
  globals: {
    phase: t.enum('waiting', 'playing', 'over'),
    round: count,
    /** The world's time at which the round ends. A duel with a bot has no clock. */
    deadline: t.optional(t.number()),
    /** Of the duel that is over. Absent if both players let it lapse. */
    winner,
    botIsComing: flag,
    emptyRounds: count.visibleTo('nobody'),
  },
  tables: {
    duelists: t.table({
      player: t.owner(),
      name: t.string(32),
      wins: count.default(0),
      // The other player is sent only that a hand is in, never which.
      hand: hand.visibleTo('owner'),
      ready: flag,
      wantsRematch: flag,
      away: flag,
    }),
  },
  inputs: { play: { hand: t.enum(...HANDS) }, rematch: {}, callBot: {} },
  events: {
    began: {},
    /** A hand is absent if it did not come in time. */
    round: { winner, plays: t.list(t.record({ player: t.player(), hand, wins: count }), 2) },
    over: { winner, forfeit: t.boolean() },
  },
  timers: { timeUp: {} },
});
