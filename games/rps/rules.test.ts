import { expect, test } from 'vitest';
import { hosted } from '../../test/rig/hosted.js';
import rps from './rules.js';

/** Machine first. */
const MACHINE_WINS = ['rs', 'pr', 'sp'];

async function play(world, datagram: string, player = world.seat()) {
  const link = world.link(player);
  link.send(datagram);
  await world.clock.run(0);
  return { link, player, replies: link.output() };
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
  const { replies } = await play(await hosted(rps), 'RPS x1\0é🪨 s,r\r\npp\n');
  expect(replies.map((reply) => reply[1]).join('')).toBe('srpp');
});

test('each round has its own reply, machine first in hands and in score', async () => {
  const { replies } = await play(await hosted(rps), 'rps'.repeat(300));
  expect(replies).toHaveLength(900);
  expect(new Set(replies.map((reply) => reply.slice(0, 2))).size).toBe(9);
  expect(replies).toEqual(expected(replies));
});

test('the machine picks uniformly', async () => {
  const { replies } = await play(await hosted(rps), 'r'.repeat(9000));
  // Seven standard deviations, which chance passes less than once in ten thousand million runs.
  for (const hand of 'rps')
    expect(Math.abs(replies.filter((reply) => reply[0] === hand).length - 3000)).toBeLessThan(313);
});

test('a leaving player gets the farewell, and the score resets', async () => {
  const world = await hosted(rps);
  const { link, player } = await play(world, 'r'.repeat(50));
  world.leave(player);
  await world.clock.run(0);
  expect(link.output().slice(50)).toEqual(['Nice playing with you. Bye!\n']);
  const { replies } = await play(world, 'r'.repeat(50));
  expect(replies).toEqual(expected(replies));
});

test('a binary client gets each round as an event, and the score as state', async () => {
  const world = await hosted(rps);
  const client = world.join();
  for (let i = 0; i < 20; i++) client.send('play', { hand: 'paper' });
  await world.clock.run(0);
  const count = (hand) => client.events.filter(({ payload }) => payload.machine === hand).length;
  const score = { machineScore: count('scissors'), playerScore: count('rock') };
  expect(client.events).toHaveLength(20);
  expect(client.events.at(-1)).toMatchObject({ name: 'round', payload: { player: 'paper', ...score } });
  expect(client.rows('globals')[0]).toMatchObject(score);
});
