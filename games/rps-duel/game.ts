import { defineGame, t } from 'tickwell';

export const HANDS = ['rock', 'paper', 'scissors'] as const;
export type Hand = (typeof HANDS)[number];
export const BEATS = { rock: 'scissors', paper: 'rock', scissors: 'paper' } as const;

export const WINS_NEEDED = 3;
export const ROUND_MS = 15_000;
/** How long the clock of one duel waits for each player, in all. */
export const PATIENCE_MS = 60_000;

const hand = t.optional(t.enum(...HANDS));
const count = t.int({ min: 0 });
const flag = t.boolean().default(false);
const winner = t.optional(t.player());

export const rpsDuel = defineGame({
  id: 'rps-duel',
  name: 'RPS Duel',
  description: 'Rock Paper Scissors against another person. The first to three wins',
  seats: { max: 2, silenceMs: 3000 },
  queue: { size: 2 },
  leaderboard: 'total',
  options: { rated: t.boolean().default(true) },
  globals: {
    phase: t.enum('waiting', 'playing', 'over'),
    round: count,
    /** The world's time at which the round ends. A duel with a bot has no clock. */
    deadline: t.optional(t.number()),
    /** Since when the clock has stood still, and for whom. The deadline moves on when it starts again. */
    stopped: t.optional(t.record({ at: t.number(), player: t.player() })),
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
      /** Whether the player has agreed to the next duel. */
      wantsRematch: flag,
      away: flag,
      patienceMs: t.int().default(PATIENCE_MS).visibleTo('nobody'),
    }),
  },
  inputs: { play: { hand: t.enum(...HANDS) }, rematch: {}, callBot: {} },
  events: {
    /** A player has agreed to a duel, which now waits for the other. */
    offered: { player: t.player() },
    began: {},
    /** A hand is absent if it did not come in time. */
    round: { winner, plays: t.list(t.record({ player: t.player(), hand, wins: count }), 2) },
    over: { winner, forfeit: t.boolean() },
  },
  timers: { timeUp: {}, patienceEnds: {}, offerEnds: { player: t.player() } },
});
