import { beforeEach, expect, test } from 'vitest';
import gallery from '../fixtures/lobby-games/gallery/game.js';
import { lobbyGame } from '../fixtures/lobby-games/lobby-game.js';
import pair from '../fixtures/lobby-games/pair/game.js';
import { lobbyInMemory } from '../support/in-memory/lobby.js';
import { until } from '../support/until.js';

const brief = lobbyGame('brief', { max: 2, holdMs: 3000 });
let lobby: Awaited<ReturnType<typeof lobbyInMemory>>;
beforeEach(async () => void (lobby = await lobbyInMemory(gallery, pair, brief)));

async function run(game: string) {
  const owner = await lobby.member();
  const { id } = await owner.run(game);
  return {
    id,
    join: async (params?) => (await lobby.session()).join(id, params),
    listed: async () => (await owner.worlds()).find((world) => world.id === id),
  };
}

const OK = { ok: true };
const roll = (seat) => seat.send('roll', { pips: 1 });

test('a session has one seat at a time, and a refused join leaves it the one that it has', async () => {
  const [first, second, full] = [await run('pair'), await run('pair'), await run('pair')];
  await Promise.all([full.join(), full.join()]);
  const session = await lobby.session();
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
  await expect(world.join({ request: 'dunce' })).rejects.toMatchObject({ message: 'Join refused: Wrong hat' });
  expect((await world.join()).status).toBe('playing');
});

test('sessions of one account that join at once end with one seat between them', async () => {
  const world = await run('pair');
  const first = await lobby.member();
  const { token } = first;
  const all = [first, await lobby.session(token), await lobby.session(token)];
  const seats = await Promise.all(all.map((session) => session.join(world.id).catch(() => undefined)));
  await Promise.all(all.map((session) => session.worlds()));
  expect(seats.filter((seat) => seat?.status === 'playing')).toHaveLength(1);
  expect(await world.listed()).toMatchObject({ players: 1 });
});

test('a dropped connection has its seat held, and takes it back', async () => {
  const world = await run('pair');
  const dropped = await lobby.session();
  const [{ player }, other] = [await dropped.join(world.id), await world.join()];
  lobby.cut(dropped);
  await until(() => other.state.people.some(({ away }) => away));
  await expect(world.join()).rejects.toMatchObject({ code: 'world-full' });
  const seat = await (await lobby.session(dropped.token)).join(world.id);
  expect(seat.mine.people).toMatchObject([{ player, away: false }]);
});

test('a held seat is freed when the hold is over', async () => {
  const { clock } = lobby;
  const [session, dropped] = await lobby.sessions(2);
  const seat = await session.play('brief');
  await dropped.join(seat.world);
  lobby.cut(dropped);
  await until(() => seat.state.people.some(({ away }) => away));
  clock.advance(2999);
  expect(await session.worlds()).toMatchObject([{ players: 2 }]);
  clock.advance(1);
  expect(await session.worlds()).toMatchObject([{ players: 1 }]);
  await until(() => seat.state.people.length === 1);
});

test('a kicked player is told why, stays in the lobby, and may join again', async () => {
  const world = await run('pair');
  const session = await lobby.session();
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
