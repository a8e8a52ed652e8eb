import { startWorld, type TestWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import rps from './rules.js';

/** Machine first. */
const MACHINE_WINS = ['rs', 'pr', 'sp'];

function play(run: TestWorld<typeof rps>, datagram: string) {
  const player = run.join();
  const link = player.openText();
  link.send(datagram);
  return { link, player, replies: link.received };
}

/** What the rules of the game say the replies must be, given the hands in them. */
function expected(replies: string[]) {
  const score = [0, 0];
  return replies.map((reply) => {
    const hands = reply.slice(0, 2);
    if (hands[0] === hands[1]) return `${hands} Tie!\n`;
    score[MACHINE_WINS.includes(hands) ? 0 : 1]++;
    return `${hands} score: ${score.join('-')}\n`;
  });
}

test('it has its known name, and one seat', () => {
  expect(rps.schema).toMatchObject({
    id: 'rps',
    name: 'Rock Paper Scissors',
    description: 'A game of Rock Paper Scissors against the machine',
    seats: { max: 1, overflow: 'refuse' },
  });
});

test('each r, p and s is one round, in order, and all else is skipped', async () => {
  const { replies } = play(await startWorld(rps), 'RPS x1\0é🪨 s,r\r\npp\n');
  expect(replies.map((reply) => reply[1]).join('')).toBe('srpp');
});

test('each round has its own reply, machine first in hands and in score', async () => {
  const { replies } = play(await startWorld(rps), 'rps'.repeat(300));
  expect(replies).toHaveLength(900);
  expect(new Set(replies.map((reply) => reply.slice(0, 2))).size).toBe(9);
  expect(replies).toEqual(expected(replies));
});

test('the machine picks uniformly', async () => {
  const { replies } = play(await startWorld(rps), 'r'.repeat(9000));
  // Seven standard deviations.
  for (const hand of 'rps')
    expect(Math.abs(replies.filter((reply) => reply[0] === hand).length - 3000)).toBeLessThan(313);
});

test('a leaving player gets the farewell, and the score resets', async () => {
  const run = await startWorld(rps);
  const { link, player } = play(run, 'r'.repeat(50));
  player.leave();
  expect(link.received.slice(50)).toEqual(['Nice playing with you. Bye!\n']);
  const { replies } = play(run, 'r'.repeat(50));
  expect(replies).toEqual(expected(replies));
});

test('a binary client gets each round as an event, and the score as state', async () => {
  const run = await startWorld(rps);
  const client = run.join();
  for (let i = 0; i < 20; i++) client.send('play', { hand: 'paper' });
  const count = (hand) => client.events.filter(({ payload }) => payload.machine === hand).length;
  const score = { machineScore: count('scissors'), playerScore: count('rock') };
  expect(client.events).toHaveLength(20);
  expect(client.events.at(-1)).toMatchObject({ name: 'round', payload: { player: 'paper', ...score } });
  expect(client.state.globals).toMatchObject(score);
});
