import { expect, test } from 'vitest';
import { boundClient, seatedPlayer, textPlayer } from '../support/clients/text-clients.js';
import { DeadlineClock } from '../support/in-memory/deadline-clock.js';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const clock = new DeadlineClock();
const server = sharedServer({ games: ['snake', 'rps'], practice: 'snake' }, clock);

async function say({ udp, token }, datagram: string) {
  udp.send(datagram);
  await udp.settle(token);
}

/** Steps the clock, and returns the events that this caused. */
async function eventsAfter(ms: number, { tcp }) {
  await clock.run(ms);
  return (await tcp.askAll('events on')).slice(0, -1);
}

async function inSnake() {
  const player = await seatedPlayer(server, 'snake');
  await player.tcp.ask('events on');
  return { ...player, removed: `event left;${player.world};You_were_silent_for_too_long` };
}

test('a player who is alone and silent for more than 5 s is removed, and their address logged', async () => {
  const player = await inSnake();
  await say(player, 'state');
  expect(await eventsAfter(5000, player)).toEqual([]);
  expect(await eventsAfter(1, player)).toEqual([player.removed]);
  expect(server.log()).toContain(`at ${player.udp.name} was silent for more than 5 s`);
  expect(await player.tcp.ask('leave')).toBe('err Not_in_a_world');
});

test('the clock starts at the first datagram in the world, and any datagram restarts it', async () => {
  const player = await inSnake();
  expect(await eventsAfter(60_000, player)).toEqual([]);
  for (const datagram of ['up', 'nonsense', '']) {
    await say(player, datagram);
    expect(await eventsAfter(5000, player)).toEqual([]);
  }
  expect(await eventsAfter(1, player)).toEqual([player.removed]);
});

test("a removed player's next datagram joins the same world afresh", async () => {
  const player = await inSnake();
  await say(player, '9 up');
  await eventsAfter(5001, player);
  await player.udp.settle(player.token);
  player.udp.send('1 state');
  expect(await player.tcp.next()).toBe(`event seated;${player.world}`);
  expect(await player.udp.next()).toMatch(/^\+{41}\n/);
  expect(await eventsAfter(5001, player)).toEqual([player.removed]);
});

test('if the seat has been taken meanwhile, they get a practice world', async () => {
  const player = await inSnake();
  await say(player, 'up');
  await eventsAfter(5001, player);
  expect(await (await textPlayer(server)).tcp.ask(`join ${player.world}`)).toBe('ok');
  await player.udp.settle(player.token);
  expect(await player.udp.ask('state')).toMatch(/^\+{41}\n/);
  expect(await player.tcp.askAll('leave')).toEqual(['ok']);
});

test('silence ends a practice world too, and the next datagram starts another', async () => {
  const { tcp, udp, token } = await boundClient(server);
  expect(await udp.ask('state')).toMatch(/^\+{41}\n/);
  await clock.run(5001);
  expect(server.log()).toContain(`at ${udp.name} was silent`);
  await tcp.token();
  await udp.settle(token);
  expect(await udp.ask('state')).toMatch(/^\+{41}\n/);
  expect(await tcp.ask('leave')).toBe('ok');
});

test('the clock of one world does not run on in the next', async () => {
  const player = await inSnake();
  await say(player, 'up');
  const rps = Number((await player.tcp.askAll('run rps')).at(-1).slice('world '.length));
  await player.tcp.askAll(`join ${rps}`);
  await say(player, 'r');
  expect(await eventsAfter(60_000, player)).toEqual([]);
});

test('a datagram that waits behind a slow join counts as a sign of life', async () => {
  const slow = gameFile(`import { defineGame } from 'tickwell';
    export default defineGame({ id: 'slow', name: 'Slow', seats: { max: 1 } }).rules({
      outside: { admit: () => new Promise(() => {}) },
      text: { open: () => ({ receive() {} }) },
    });`);
  const ownClock = new DeadlineClock();
  const own = await serverHere({ games: ['snake', slow], demo: false }, ownClock);
  const player = await seatedPlayer(own, 'snake');
  const world = await player.tcp.run('slow');
  await say(player, 'up');
  player.tcp.socket.write(`join ${world}\n`);
  const onlooker = await sessionOn(own);
  await until(async () => (await onlooker.worlds())[1].players);
  await ownClock.run(4000);
  await say(player, 'left');
  await ownClock.run(4000);
  expect(own.log()).not.toContain('was silent');
});

test('a client of the SDK is not removed for silence', async () => {
  const seat = await (await sessionOn(server)).play('snake');
  await seat.send('turn', { direction: 'down' });
  await clock.run(5001);
  const { tick } = seat;
  await until(() => seat.tick > tick + 1);
  expect(seat.status).toBe('playing');
});
