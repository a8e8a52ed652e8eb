import { expect, test } from 'vitest';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { seatedPlayer } from '../support/clients/text-clients.js';
import { DeadlineClock } from '../support/in-memory/deadline-clock.js';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: [LOBBY_GAMES] }, new DeadlineClock());

async function run(game: string) {
  const owner = await sessionOn(server);
  await owner.signIn('mario', 'Its-aMe');
  const { id } = await owner.run(game);
  return {
    id,
    join: async (params?) => (await sessionOn(server)).join(id, params),
    listed: async () => (await owner.worlds()).find((world) => world.id === id),
  };
}

const OK = { ok: true };
const roll = (seat) => seat.send('roll', { pips: 1 });

test('a session has one seat at a time, and a refused join leaves it the one that it has', async () => {
  const [first, second, full] = [await run('pair'), await run('pair'), await run('pair')];
  await Promise.all([full.join(), full.join()]);
  const session = await sessionOn(server);
  const older = await session.join(first.id);
  const newer = await session.join(second.id);
  expect(await older.closed).toMatchObject({ code: 'left' });
  expect(await first.listed()).toMatchObject({ players: 0 });
  await expect(session.join(full.id)).rejects.toMatchObject({ code: 'world-full' });
  await expect(session.join(first.id, { game: { id: 'mute' } })).rejects.toMatchObject({ code: 'join-refused' });
  expect(await roll(newer)).toEqual(OK);
});

test('the request reaches admit, and a kick in join is a refusal that frees the seat', async () => {
  const world = await run('pair');
  expect((await world.join({ request: 'bowler' })).mine.people).toMatchObject([{ hat: 'bowler' }]);
  await expect(world.join({ request: 'dunce' })).rejects.toMatchObject({ message: 'Join refused Wrong hat' });
  expect((await world.join()).status).toBe('playing');
});

test('the newest connection wins the seat, and keeps it when the older one dies', async () => {
  const world = await run('pair');
  const older = await handMadeClient(server, world.id);
  const seat = await (await sessionOn(server, { token: older.token })).join(world.id);
  expect(seat.player).toBe(older.seated.player);
  await until(() => older.messages.some((message) => message.includes('"replaced"')));
  const disconnects = () => server.log().split('disconnected.').length;
  const before = disconnects();
  older.socket.terminate();
  await until(() => disconnects() > before);
  expect(await roll(seat)).toEqual(OK);
  expect(seat.state.people).toMatchObject([{ player: seat.player, away: false }]);
});

test('sessions of one account that join at once end with one seat between them', async () => {
  const world = await run('pair');
  const first = await sessionOn(server);
  await first.signIn('luigi', 'OkeyDokey');
  const { token } = first;
  const all = [first, await sessionOn(server, { token }), await sessionOn(server, { token })];
  const seats = await Promise.all(all.map((session) => session.join(world.id).catch(() => undefined)));
  await Promise.all(all.map((session) => session.worlds()));
  expect(seats.filter((seat) => seat?.status === 'playing')).toHaveLength(1);
  expect(await world.listed()).toMatchObject({ players: 1 });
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

test('a dropped connection has its seat held, and takes it back', async () => {
  const world = await run('pair');
  const [dropped, other] = [await handMadeClient(server, world.id), await world.join()];
  dropped.socket.terminate();
  await until(() => other.state.people.some(({ away }) => away));
  await expect(world.join()).rejects.toMatchObject({ code: 'world-full' });
  const seat = await (await sessionOn(server, { token: dropped.token })).join(world.id);
  expect(seat.mine.people).toMatchObject([{ player: dropped.seated.player, away: false }]);
});

test('a held seat is freed when the hold is over', async () => {
  const clock = new DeadlineClock();
  const brief = `import { lobbyGame } from ${JSON.stringify(`${LOBBY_GAMES}/lobby-game.ts`)};
    export default lobbyGame('brief', { max: 2, holdMs: 3000 });`;
  const own = await serverHere({ games: [gameFile(brief)], demo: false }, clock);
  const session = await sessionOn(own);
  const seat = await session.play('brief');
  (await handMadeClient(own, seat.world)).socket.terminate();
  await until(() => seat.state.people.some(({ away }) => away));
  clock.advance(2999);
  expect(await session.worlds()).toMatchObject([{ players: 2 }]);
  clock.advance(1);
  expect(await session.worlds()).toMatchObject([{ players: 1 }]);
  await until(() => seat.state.people.length === 1);
});

test('a kicked player is told why, stays in the lobby, and may join again', async () => {
  const world = await run('pair');
  const session = await sessionOn(server);
  const [seat, kicker] = [await session.join(world.id), await world.join()];
  await kicker.send('order', { order: 'kick', whom: seat.player });
  expect(await seat.closed).toEqual({ code: 'kicked', message: 'Out you go' });
  expect((await session.join(world.id)).player).not.toBe(seat.player);
});

test('freed seats go to those who have waited longest, and never to one who came to watch', async () => {
  const world = await run('gallery');
  const players = [await world.join(), await world.join()];
  const watcher = await world.join({ spectate: true });
  const [first, quitter, second, third] = [
    await world.join(),
    await world.join(),
    await world.join(),
    await world.join(),
  ];
  expect(await world.listed()).toMatchObject({ players: 2, spectators: 5 });
  expect(first).toMatchObject({ status: 'spectating', player: undefined, state: { people: [{}, {}] } });
  expect(await roll(first)).toEqual({ ok: false, reason: 'A spectator cannot play' });

  await quitter.leave();
  await players[0].leave();
  await until(() => first.status === 'playing');
  expect(await roll(first)).toEqual(OK);
  await first.send('order', { order: 'kick', whom: players[1].player });
  await until(() => second.status === 'playing');
  expect(third.status).toBe('spectating');
  await Promise.all([first.leave(), second.leave()]);
  await until(() => third.status === 'playing');
  expect(await world.listed()).toMatchObject({ players: 1, spectators: 1 });
  expect(watcher.status).toBe('spectating');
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

test('spectators wait while the seats are closed', async () => {
  const world = await run('gallery');
  const seat = await world.join();
  await seat.send('order', { order: 'close' });
  await until(async () => !(await world.listed()).open);
  const waiting = await world.join();
  expect(waiting.status).toBe('spectating');
  await seat.send('order', { order: 'open' });
  await until(() => waiting.status === 'playing');
});
