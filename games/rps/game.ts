import { defineGame, t } from 'tickwell';

const hand = t.enum('rock', 'paper', 'scissors');
const points = t.int({ min: 0 });

export const rps = defineGame({
  id: 'rps',
  name: 'Rock Paper Scissors',
  description: 'A game of Rock Paper Scissors against the machine',
  seats: { max: 1 },
  replays: 'public',
  leaderboard: 'total',
  globals: { machineScore: points, playerScore: points },
  inputs: { play: { hand } },
  events: { round: { machine: hand, player: hand, machineScore: points, playerScore: points } },
});

export const HANDS = ['rock', 'paper', 'scissors'] as const;
export const BEATS = { rock: 'scissors', paper: 'rock', scissors: 'paper' } as const;
