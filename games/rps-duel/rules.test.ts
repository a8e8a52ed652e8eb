import { expect, test } from 'vitest';
import { hosted } from '../../test/rig/hosted.js';
import { BEATS, HANDS, ROUND_MS } from './game.js';
import rpsDuel from './rules.js';

async function duel(options = {}) {
  const rig = await hosted(rpsDuel, options);
  const [one, other] = [rig.join(), rig.join()];
  const spectator = rig.client(0);
  const wait = (ms = 0) => rig.clock.run(ms);
  await wait();
  async function round(first?: string, second?: string) {
    if (first) one.send('play', { hand: first });
    if (second) other.send('play', { hand: second });
    await wait(first && second ? 0 : ROUND_MS);
  }
  const wins = () => spectator.rows('duelists').map((duelist) => duelist.wins);
  return { ...rig, one, other, spectator, wait, round, wins, globals: () => spectator.rows('globals')[0] };
}

const RESULT = [
  { kind: 'rate', places: [[1], [2]] },
  { kind: 'score', account: 1, points: 1 },
];

test.for(HANDS)('%s beats one hand, loses to one and ties with itself', async (hand) => {
  const { round, wins } = await duel();
  await round(hand, BEATS[hand]);
  expect(wins()).toEqual([1, 0]);
  await round(hand, BEATS[BEATS[hand]]);
  await round(hand, hand);
  expect(wins()).toEqual([1, 1]);
});

test('until both hands are in, the others are sent the same bytes whichever was played', async () => {
  const seen = [];
  for (const hand of HANDS) {
    const { one, other, spectator, wait } = await duel();
    one.send('play', { hand });
    await wait();
    expect([one.rows('duelists')[0].hand, other.rows('duelists')[0].ready]).toEqual([hand, true]);
    seen.push([other.bytes, spectator.bytes]);
  }
  expect(seen).toEqual([seen[0], seen[0], seen[0]]);
});

test('a hand cannot be changed', async () => {
  const { one, round, wins } = await duel();
  one.send('play', { hand: 'rock' });
  await round('paper', 'scissors');
  expect(wins()).toEqual([1, 0]);
});

test.for([true, false])('the first to three wins, and a rematch needs both (rated: %s)', async (rated) => {
  const { one, other, round, wait, wins, globals, effects } = await duel({ rated });
  for (let i = 0; i < 4; i++) await round('rock', 'scissors');
  await wait(2 * ROUND_MS);
  expect([wins(), globals()]).toMatchObject([[3, 0], { phase: 'over', winner: one.player }]);
  expect(effects()).toEqual(rated ? RESULT : []);

  one.send('rematch');
  await wait();
  expect(globals().phase).toBe('over');
  other.send('rematch');
  await wait();
  expect([wins(), globals()]).toMatchObject([[0, 0], { phase: 'playing', round: 1 }]);
});

test('a round that times out goes to whoever played, and after three with no hand nobody wins', async () => {
  const { round, wins, globals, effects } = await duel();
  await round(undefined, 'rock');
  expect([wins(), globals().deadline]).toEqual([[0, 1], 2 * ROUND_MS]);
  for (let i = 0; i < 3; i++) await round();
  expect([globals().phase, globals().winner, effects()]).toEqual(['over', undefined, []]);
});

test('to leave is to lose, and the next to come starts a new duel', async () => {
  const { one, other, leave, join, round, wait, wins, globals, effects } = await duel();
  await round('rock', 'paper');
  leave(other.player);
  await wait();
  expect(one.events.at(-1)).toMatchObject({ name: 'over', payload: { winner: one.player, forfeit: true } });
  expect(effects()).toEqual(RESULT);
  join();
  await wait();
  expect([wins(), globals().phase]).toEqual([[0, 0], 'playing']);
});

test('a player who calls a bot has an unrated duel with no clock', async () => {
  const { join, clock, effects } = await hosted(rpsDuel);
  const player = join();
  await clock.run(5000);
  expect(player.rows('duelists')).toHaveLength(1);
  player.send('callBot');
  await clock.run(10 * ROUND_MS);
  expect(player.rows('globals')).toMatchObject([{ phase: 'playing', round: 1 }]);
  for (let round = 0; round < 200 && player.rows('globals')[0].phase === 'playing'; round++) {
    player.send('play', { hand: 'rock' });
    await clock.run(4000);
  }
  expect([Math.max(...player.rows('duelists').map(({ wins }) => wins)), effects()]).toEqual([3, []]);
});

test('a text player hears each round from their own side', async () => {
  const { one, other, link, wait } = await duel();
  const [first, second] = [link(one.player), link(other.player)];
  first.send('lizard\n');
  for (let i = 0; i < 3; i++) {
    first.send('R\r\n');
    second.send(' paper ');
    await wait();
  }
  const rounds = [1, 2, 3];
  expect(first.output()).toEqual([
    'Send r, p, s, again or bot\n',
    ...rounds.map((wins) => `rock against paper: 0-${wins}\n`),
    'You lose the duel\n',
  ]);
  expect(second.output()).toEqual([...rounds.map((wins) => `paper against rock: ${wins}-0\n`), 'You win the duel\n']);
});
