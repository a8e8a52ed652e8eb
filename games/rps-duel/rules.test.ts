import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { READY_MS } from './clock.js';
import { BEATS, HANDS, type Hand, PATIENCE_MS, ROUND_MS } from './game.js';
import rpsDuel, { OFFER_MS } from './rules.js';

async function duel(options = {}) {
  const run = await startWorld(rpsDuel, { options });
  const [one, other] = [run.join(), run.join()];
  const { spectator, scores, ratings } = run;
  function round(first?: Hand, second?: Hand) {
    if (first) one.send('play', { hand: first });
    if (second) other.send('play', { hand: second });
    if (!first || !second) run.advance(ROUND_MS);
  }
  const wins = () => spectator.state.duelists.map((duelist) => duelist.wins);
  return {
    ...run,
    one,
    other,
    round,
    wins,
    results: () => ({ ratings, scores }),
    globals: () => spectator.state.globals,
  };
}

const RESULT = { ratings: [[[1], [2]]], scores: [{ account: 1, points: 1 }] };
const NO_RESULT = { ratings: [], scores: [] };

test.for(HANDS)('%s beats one hand, loses to one and ties with itself', async (hand) => {
  const { round, wins } = await duel();
  round(hand, BEATS[hand]);
  expect(wins()).toEqual([1, 0]);
  round(hand, BEATS[BEATS[hand]]);
  round(hand, hand);
  expect(wins()).toEqual([1, 1]);
});

test('until both hands are in, the others are sent the same bytes whichever was played', async () => {
  const seen = [];
  for (const hand of HANDS) {
    const { one, other, spectator } = await duel();
    one.send('play', { hand });
    expect([one.state.duelists[0].hand, other.state.duelists[0].ready]).toEqual([hand, true]);
    seen.push([other.frames, spectator.frames]);
  }
  expect(seen).toEqual([seen[0], seen[0], seen[0]]);
});

test('a hand cannot be changed', async () => {
  const { one, round, wins } = await duel();
  one.send('play', { hand: 'rock' });
  round('paper', 'scissors');
  expect(wins()).toEqual([1, 0]);
});

test.for([true, false])('the first to three wins, and a rematch needs both (rated: %s)', async (rated) => {
  const { one, other, round, advance, wins, globals, results } = await duel({ rated });
  for (let i = 0; i < 4; i++) round('rock', 'scissors');
  advance(2 * ROUND_MS);
  expect([wins(), globals()]).toMatchObject([[3, 0], { phase: 'over', winner: one.player }]);
  expect(results()).toEqual(rated ? RESULT : NO_RESULT);

  one.send('rematch');
  expect(globals().phase).toBe('over');
  other.send('rematch');
  expect([wins(), globals()]).toMatchObject([[0, 0], { phase: 'playing', round: 1 }]);
});

test('a round that times out goes to whoever played, and after three with no hand nobody wins', async () => {
  const { round, wins, globals, results } = await duel();
  round(undefined, 'rock');
  expect([wins(), globals().deadline]).toEqual([[0, 1], 2 * ROUND_MS]);
  for (let i = 0; i < 3; i++) round();
  expect([globals().phase, globals().winner, results()]).toEqual(['over', undefined, NO_RESULT]);
});

test('to leave is to lose, and the next to come starts a new duel if that is unrated', async () => {
  const { one, other, join, round, wins, globals } = await duel({ rated: false });
  round('rock', 'paper');
  other.leave();
  expect(one.events.at(-1)).toMatchObject({ name: 'over', payload: { winner: one.player, forfeit: true } });
  join();
  expect([wins(), globals().phase]).toEqual([[0, 0], 'playing']);
});

test('a player who calls a bot has an unrated duel with no clock', async () => {
  const { join, advance, ratings, scores } = await startWorld(rpsDuel);
  const player = join();
  advance(5000);
  expect(player.state.duelists).toHaveLength(1);
  player.send('callBot');
  advance(10 * ROUND_MS);
  expect(player.state.globals).toMatchObject({ phase: 'playing', round: 1 });
  for (let round = 0; round < 200 && player.state.globals.phase === 'playing'; round++) {
    player.send('play', { hand: 'rock' });
    advance(4000);
  }
  expect([Math.max(...player.state.duelists.map(({ wins }) => wins)), { ratings, scores }]).toEqual([3, NO_RESULT]);
});

test('a text player hears each round from their own side', async () => {
  const { one, other } = await duel();
  const [first, second] = [one.openText(), other.openText()];
  first.send('lizard\n');
  for (let i = 0; i < 3; i++) {
    first.send('R\r\n');
    second.send(' paper ');
  }
  const rounds = [1, 2, 3];
  expect(first.received).toEqual([
    'Send r, p, s, again or bot\n',
    ...rounds.map((wins) => `rock against paper: 0-${wins}\n`),
    'You lose the duel\n',
  ]);
  expect(second.received).toEqual([
    'The duel is on. Play r, p or s\n',
    ...rounds.map((wins) => `paper against rock: ${wins}-0\n`),
    'You win the duel\n',
  ]);
});

test('a stranger cannot start a rated duel with one who stayed on the result', async () => {
  const { one, other, join, round, advance, wins, globals, results } = await duel();
  for (let i = 0; i < 3; i++) round('rock', 'scissors');
  one.send('rematch');
  other.leave();
  const stranger = join();
  expect(stranger.send('play', { hand: 'rock' })).toEqual({ ok: false, reason: 'No duel is on' });
  advance(OFFER_MS - 1);
  expect([globals().phase, wins(), results()]).toEqual(['waiting', [0, 0], RESULT]);
  one.send('rematch');
  expect(globals()).toMatchObject({ phase: 'playing', round: 1 });
});

test.for([
  ['came a moment ago, as from the queue', 20_000, false, 'playing'],
  ['has sat there for long', OFFER_MS, false, 'waiting'],
  ['is away', 0, true, 'waiting'],
] as const)('a newcomer meets a player who %s', async ([, waitMs, isAway, phase]) => {
  const run = await startWorld(rpsDuel);
  const first = run.join();
  run.advance(waitMs);
  if (isAway) first.away();
  run.join();
  expect(run.state.globals.phase).toBe(phase);
});

test('text players are asked to agree, and a newcomer who has tired of waiting is asked again', async () => {
  const run = await startWorld(rpsDuel);
  const first = run.join().openText();
  run.advance(OFFER_MS);
  const second = run.join().openText();
  run.advance(OFFER_MS);
  first.send('again');
  second.send('again');
  const [asked, waiting] = [
    'Your opponent wants a duel. Send again to agree\n',
    'Waiting for your opponent to agree\n',
  ];
  expect(first.received).toEqual([asked, waiting, 'The duel is on. Play r, p or s\n']);
  expect(second.received).toEqual([waiting, asked, 'The duel is on. Play r, p or s\n']);
});

test('the clock waits for a player who is away and owes a hand', async () => {
  const { one, other, advance, wins, recover } = await duel();
  one.send('play', { hand: 'rock' });
  advance(ROUND_MS - 1000);
  other.away();
  advance(20_000);
  recover();
  other.back();
  advance(1000 + READY_MS - 1);
  expect(wins()).toEqual([0, 0]);
  advance(1);
  expect(wins()).toEqual([1, 0]);
});

test('it does not wait for one whose hand is in, until the next round', async () => {
  const { one, advance, wins, globals } = await duel();
  one.send('play', { hand: 'rock' });
  one.away();
  advance(ROUND_MS);
  expect([wins(), globals().stopped]).toEqual([[1, 0], { at: ROUND_MS, player: one.player }]);
});

test('it waits for a player only for so long in one duel', async () => {
  const { one, other, advance, wins } = await duel();
  one.send('play', { hand: 'rock' });
  // Each return costs the patience of the absence, and of the moment to get ready.
  for (let i = 0; i < 3; i++) {
    other.away();
    advance(PATIENCE_MS / 3 - READY_MS);
    other.back();
    advance(READY_MS);
  }
  other.away();
  advance(ROUND_MS - 1);
  expect(wins()).toEqual([0, 0]);
  advance(1);
  one.send('play', { hand: 'rock' });
  advance(ROUND_MS - 1);
  expect(wins()).toEqual([1, 0]);
  other.back();
  advance(1);
  expect(wins()).toEqual([2, 0]);
});

test('a player who stays away for the whole hold loses the duel', async () => {
  const { one, other, advance, globals, results } = await duel();
  other.away();
  advance(2 * PATIENCE_MS);
  expect([globals().winner, globals().stopped, results()]).toEqual([one.player, undefined, RESULT]);
});
