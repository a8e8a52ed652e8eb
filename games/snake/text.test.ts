import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import snake from './rules.js';

async function begin() {
  const run = await startWorld(snake);
  const player = run.join();
  const link = player.openText();
  const send = (...datagrams: string[]) => {
    for (const datagram of datagrams) link.send(datagram);
  };
  return { ...run, player, link, send };
}

/** The places of a character on a board, in reading order. */
const find = (board: string, character: string) =>
  [...board].flatMap((found, i) => (found === character ? `${i % 42},${Math.floor(i / 42)}` : []));

test('state is answered with the board: 21 lines of 41 in one datagram', async () => {
  const { link, send } = await begin();
  send('state\n');
  const [board, ...more] = link.received;
  expect(more).toEqual([]);
  expect(board).toMatch(/^\+{41}\n(\+[ *$]{39}\+\n){19}\+{41}\n$/);
  expect(find(board, '*')).toEqual(['11,6', '12,6', '13,6']);
  expect(find(board, '$')).toEqual(['20,10']);
});

test('the board is pushed after each move, and not for a turn', async () => {
  const { link, send, tick } = await begin();
  send('up');
  expect(link.received).toEqual([]);
  tick(2);
  expect(link.received.map((board) => find(board, '*')[0])).toEqual(['13,5', '13,4']);
});

test.for([
  [['up', 'left', 'down']],
  [['1 up\n', '2 left\r\n', ' 7  down ']],
  [['up\nleft\ndown\n']],
  [['up\rleft\rdown\r']],
  [['0 up', 'left', '1 down']],
  [['1 up', '2 left', '1 up', '2 left', '1 up', '3 down']],
  [['up', 'RIGHT', 'right now', '-1 right', '1.5 right', '', '\0', 'left', 'down']],
])('%j turns up, left and down', async ([datagrams]) => {
  const { link, send, tick } = await begin();
  send(...datagrams);
  tick(3);
  expect(find(link.received.at(-1), '*')).toEqual(['12,5', '13,5', '12,6']);
});

test('a command sent four times is handled once, and is no loss', async () => {
  const { link, send } = await begin();
  send(...Array(4).fill('7 state'), ...Array(4).fill('8 state'));
  expect(link.received).toHaveLength(2);
  expect(link.log).toEqual([]);
});

test('gaps in the ids are reported as packet loss', async () => {
  const { link, send, tick } = await begin();
  send('1 up', '2 left', '4 down', '4 down', '5 state', '10 right');
  tick(49);
  expect(link.log).toHaveLength(1);
  tick(200);
  expect(link.log).toEqual(['packet loss: 1 of 4 commands (25%)', 'packet loss: 5 of 10 commands (50%)']);
});

test('many gaps make one report, and the total comes when the player leaves', async () => {
  const { link, send, player } = await begin();
  send(...Array.from({ length: 500 }, (_, i) => `${2 * i} up`));
  player.leave();
  expect(link.log).toEqual(['packet loss: 1 of 3 commands (33%)', 'packet loss: 499 of 999 commands (50%)']);
});
