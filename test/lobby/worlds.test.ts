import { beforeEach, expect, test } from 'vitest';
import rps from '../../games/rps/rules.js';
import gallery from '../fixtures/lobby-games/gallery/game.js';
import mute from '../fixtures/lobby-games/mute/game.js';
import pair from '../fixtures/lobby-games/pair/game.js';
import { lobbyInMemory } from '../support/in-memory/lobby.js';
import { until } from '../support/until.js';

let lobby: Awaited<ReturnType<typeof lobbyInMemory>>;
beforeEach(async () => void (lobby = await lobbyInMemory(gallery, mute, pair, rps)));

/** Sessions that are guests already, so that their next commands reach the lobby together. */
async function guests(count: number) {
  const all = await lobby.sessions(count);
  await Promise.all(all.map((session) => session.join(-1).catch(() => {})));
  return all;
}

const worldsOf = async (session, room: number) =>
  (await session.worlds()).filter(({ options }) => options.room === room);

test('anyone may list the games', async () => {
  expect(await (await lobby.session()).games()).toMatchObject([
    { id: 'gallery', name: 'The lobby game', seats: 2 },
    { id: 'mute', seats: 5 },
    { id: 'pair', seats: 2 },
    { id: 'rps', name: 'Rock Paper Scissors', seats: 1 },
  ]);
});

test('run gives a world its options, and the list follows who is in it', async () => {
  const session = await lobby.member();
  const world = await session.run('pair', { room: 1 });
  const options = { room: 1, closeAt: 0 };
  expect(world).toMatchObject({ game: 'pair', players: 0, spectators: 0, seats: 2, open: true, options });
  const seat = await session.join(world.id);
  await (await lobby.session()).join(world.id, { spectate: true });
  expect(seat.options).toEqual(options);
  expect(await worldsOf(session, 1)).toEqual([{ ...world, invite: undefined, players: 1, spectators: 1 }]);
});

test.for([{ room: 100 }, { room: 'one' }, { colour: 1 }])('the options %j start no world', async (options) => {
  const session = await lobby.member();
  await expect(session.run('pair', options)).rejects.toMatchObject({ code: 'invalid-options' });
  await expect(session.play('pair', { options })).rejects.toMatchObject({ code: 'invalid-options' });
});

test('a game or world that is not there is named', async () => {
  const session = await lobby.member();
  for (const command of ['run', 'play'])
    await expect(session[command]('chess')).rejects.toMatchObject({ message: 'Unknown game id chess' });
  for (const command of ['join', 'kill'])
    await expect(session[command](999)).rejects.toMatchObject({ code: 'unknown-world' });
});

test('only members run, only the owner kills, and the players are told', async () => {
  const [owner, stranger, guest, nobody] = [await lobby.member(), await lobby.member(), ...(await lobby.sessions(2))];
  const { id } = await owner.run('pair', { room: 2 });
  const seat = await guest.join(id);
  const denied = { code: 'permission-denied' };
  for (const session of [guest, nobody]) await expect(session.run('pair')).rejects.toMatchObject(denied);
  for (const session of [stranger, guest, nobody]) await expect(session.kill(id)).rejects.toMatchObject(denied);
  await owner.kill(id);
  expect(await seat.closed).toEqual({ code: 'killed', message: 'The world was killed' });
  expect(await worldsOf(guest, 2)).toEqual([]);
});

test('a world that play started has no owner', async () => {
  const session = await lobby.member();
  const { world } = await session.play('pair', { options: { room: 3 } });
  await expect(session.kill(world)).rejects.toMatchObject({ code: 'permission-denied' });
});

test('simultaneous plays make only as many worlds as the seats need, and empty ones go', async () => {
  const all = await guests(23);
  const seats = await Promise.all(all.map((session) => session.play('mute', { options: { room: 4 } })));
  expect((await worldsOf(all[0], 4)).map(({ players }) => players).sort()).toEqual([3, 5, 5, 5, 5]);
  await Promise.all(seats.slice(1).map((seat) => seat.leave()));
  expect(await worldsOf(all[0], 4)).toMatchObject([{ id: seats[0].world, players: 1 }]);
  all[0].close();
  await until(async () => !(await worldsOf(all[1], 4)).length);
});

test('simultaneous plays all get a seat, though each world closes before it is full', async () => {
  const all = await guests(6);
  await Promise.all(all.map((session) => session.play('mute', { options: { room: 5, closeAt: 2 } })));
  expect((await worldsOf(all[0], 5)).map(({ players }) => players)).toEqual([2, 2, 2]);
});

test('simultaneous joins never overfill a world', async () => {
  const { id } = await (await lobby.member()).run('pair', { room: 6 });
  const results = await Promise.allSettled((await guests(8)).map((session) => session.join(id)));
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(6).fill('world-full'));
});

test('play matches on the options that it is given, and fills a world that was run', async () => {
  const { id } = await (await lobby.member()).run('mute', { room: 7, closeAt: 5 });
  const [first, second] = await lobby.sessions(2);
  expect((await first.play('mute', { options: { room: 7 } })).world).toBe(id);
  expect((await second.play('mute', { options: { room: 7, closeAt: 4 } })).world).not.toBe(id);
});

test("play never takes someone's world of one seat, and playing again keeps the seat", async () => {
  const { id } = await (await lobby.member()).run('rps');
  const session = await lobby.session();
  const seat = await session.play('rps');
  expect(seat.world).not.toBe(id);
  expect(await session.play('rps')).toBe(seat);
});

test('a play that the game refuses leaves no world behind', async () => {
  const session = await lobby.session();
  await session.register('banned', 'secret');
  await expect(session.play('pair', { options: { room: 8 } })).rejects.toMatchObject({ code: 'join-refused' });
  expect(await worldsOf(session, 8)).toEqual([]);
});

test('a closed listing shows, refuses joins and is passed over by play, until it opens', async () => {
  const [first, second] = await lobby.sessions(2);
  const options = { room: 9 };
  const seat = await first.play('mute', { options });
  await seat.send('order', { order: 'close' });
  await until(async () => !(await worldsOf(first, 9))[0].open);
  expect(await worldsOf(first, 9)).toMatchObject([{ phase: 'close' }]);
  await expect(second.join(seat.world)).rejects.toMatchObject({ message: 'Join refused: Seats are closed' });
  expect((await second.play('mute', { options })).world).not.toBe(seat.world);
  await seat.send('order', { order: 'open' });
  await until(async () => (await worldsOf(first, 9))[0].open);
  expect((await second.join(seat.world)).status).toBe('playing');
});

test('a game that ends its world tells its players why', async () => {
  const session = await lobby.session();
  const seat = await session.play('pair', { options: { room: 10 } });
  void seat.send('order', { order: 'end' });
  expect(await seat.closed).toEqual({ code: 'finished', message: 'Closing time;\nok' });
  expect(await worldsOf(session, 10)).toEqual([]);
});

test("a seat's globals are the game's own fields, in one object that changes in place", async () => {
  const seat = await (await lobby.session()).play('pair', { options: { room: 77 } });
  const { globals } = seat.state;
  await seat.send('roll', { pips: 4 });
  expect(JSON.stringify([globals, seat.interpolated().globals])).toBe('[{"total":4},{"total":4}]');
});

test("follow takes the seat that a page's address asks for", async () => {
  const [first, second, third, fourth] = await lobby.sessions(4);
  const host = await first.follow('pair', '?private', { options: { room: 77 } });
  expect(await worldsOf(first, 77)).toEqual([]);
  const invite = `?invite=${host.invite}`;
  const watching = await second.follow('pair', `${invite}&spectate`);
  const invited = await third.follow('pair', invite);
  const late = await fourth.follow('pair', invite);
  expect([watching, invited, late].map(({ world, status }) => [world, status])).toEqual(
    ['spectating', 'playing', 'spectating'].map((status) => [host.world, status]),
  );
  const open = await second.follow('pair', '', { options: { room: 77 } });
  expect(open.world).not.toBe(host.world);
  expect((await fourth.follow('pair', `?world=${open.world}`)).world).toBe(open.world);
  for (const query of [
    '?world=1x',
    '?world=abc',
    '?world=',
    '?world=-1',
    '?world=0',
    '?world=9999999999',
    '?invite=12345',
  ])
    await expect(first.follow('pair', query)).rejects.toThrow('The link is wrong, or its world has ended');
  await expect(first.invitation('12345')).rejects.toThrow('The invite is wrong, or its world has ended');
});
