import { expect, test } from 'vitest';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { seatedPlayer } from '../support/clients/text-clients.js';
import { DeadlineClock } from '../support/in-memory/deadline-clock.js';
import { serverHere, sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: [LOBBY_GAMES] }, new DeadlineClock());

test('the newest connection wins the seat, and keeps it when the older one dies', async () => {
  const owner = await sessionOn(server);
  await owner.signIn('mario', 'Its-aMe');
  const world = await owner.run('pair');
  const older = await handMadeClient(server, world.id);
  const seat = await (await sessionOn(server, { token: older.token })).join(world.id);
  expect(seat.player).toBe(older.seated.player);
  await until(() => older.messages.some((message) => message.includes('"replaced"')));
  const disconnects = () => server.log().split('disconnected.').length;
  const before = disconnects();
  older.socket.terminate();
  await until(() => disconnects() > before);
  expect(await seat.send('roll', { pips: 1 })).toEqual({ ok: true });
  expect(seat.state.people).toMatchObject([{ player: seat.player, away: false }]);
});

test('a seat passes between the SDK and the text protocol', async () => {
  const { tcp, udp, name, world } = await seatedPlayer(server, 'pair');
  const session = await sessionOn(server);
  await session.signIn(name, 'secret');
  const seat = await session.join(world);
  expect(await udp.next()).toBe('err Your_seat_was_taken_by_a_newer_connection\n');
  expect(await tcp.ask(`join ${world}`)).toBe('ok');
  expect(await seat.closed).toMatchObject({ code: 'replaced' });
  expect(session.status).toBe('connected');
});

test("an adapter's spectator gets the farewell on leaving, and not on being given a seat", async () => {
  const own = await serverHere({ games: [LOBBY_GAMES] });
  const [session, other] = [await sessionOn(own), await sessionOn(own)];
  const [seat] = [await session.play('gallery'), await other.play('gallery')];
  const { socket, messages, closed } = await rawSocket(own, '/gallery');
  socket.send('hello');
  await until(() => messages.length);
  await seat.leave();
  await until(async () => !(await session.worlds())[0].spectators);
  socket.send('kick');
  expect(await closed).toEqual({ code: 1000, reason: 'Out you go' });
  expect(messages).toEqual(['echo hello', 'Farewell\n']);
});
