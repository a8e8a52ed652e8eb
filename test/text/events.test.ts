import { expect, test } from 'vitest';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { boundClient, seatedPlayer, tcpClient, textPlayer } from '../support/clients/text-clients.js';
import { sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';

const server = sharedServer({ games: ['rps', LOBBY_GAMES] });

test('nothing comes unasked before events on, or after events off', async () => {
  const [listener, { tcp }] = [await tcpClient(server), await textPlayer(server)];
  await tcp.run('rps');
  expect(await listener.askAll('events on')).toEqual(['ok']);
  expect(await listener.askAll('events on')).toEqual(['ok']);
  const world = await tcp.run('rps');
  await tcp.ask(`kill ${world}`);
  expect(await listener.askAll('events off')).toEqual([
    `event started;${world};rps`,
    `event ended;${world};The_world_was_killed`,
    'ok',
  ]);
  await tcp.run('rps');
  expect(await listener.askAll('events off')).toEqual(['ok']);
});

test("a command's own events come before its reply", async () => {
  const { tcp, world } = await seatedPlayer(server, 'pair');
  const next = await tcp.run('rps');
  await tcp.ask('events on');
  expect(await tcp.askAll(`join ${next}`)).toEqual([
    `event left;${world};You_left_the_world`,
    `event seated;${next}`,
    'ok',
  ]);
  expect(await tcp.askAll('leave')).toEqual([`event left;${next};You_left_the_world`, 'ok']);
});

test("a game's reason for ending stays one field", async () => {
  const { tcp, udp, world } = await seatedPlayer(server, 'pair');
  await tcp.ask('events on');
  udp.send('end');
  expect(await tcp.take(2)).toEqual([`event left;${world};Closing_time__ok`, `event ended;${world};Closing_time__ok`]);
});

test('a spectator hears of the seat that they are given', async () => {
  const { tcp, udp } = await textPlayer(server);
  const world = await tcp.run('gallery');
  const seat = await (await sessionOn(server)).join(world);
  await (await sessionOn(server)).join(world);
  await tcp.ask('events on');
  expect(await tcp.askAll(`join ${world}`)).toEqual([`event spectating;${world}`, 'ok']);
  await seat.leave();
  expect(await tcp.next()).toBe(`event seated;${world}`);
  expect(await udp.ask('hello')).toBe('echo hello');
});

test('a practice world makes no event', async () => {
  const { tcp, udp } = await boundClient(server);
  await tcp.ask('events on');
  await udp.ask('r');
  expect(await tcp.askAll('leave')).toEqual(['ok']);
});
