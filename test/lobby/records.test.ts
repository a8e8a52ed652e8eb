import { expect, test } from 'vitest';
import { throughRestart } from '../fixtures/ledger.js';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { rankedGame } from '../fixtures/ranked-games/ranked-game.js';
import { apiOf } from '../support/clients/api.js';
import { serverProcess, sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { damage, sql } from '../support/stored.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: [RANKED_GAMES] });

test('a leaderboard has the own rank of a guest, who keeps it on registering', async () => {
  const sessions = await Promise.all([1, 2, 3].map(() => sessionOn(server)));
  for (const [i, session] of sessions.entries()) {
    const seat = await session.play('duel');
    for (const points of [30 - 10 * i, 1]) await seat.send('score', { points });
  }
  const account = await sessions[2].register('Last', 'secret');
  expect(await sessions[2].leaderboard('duel', { limit: 1 })).toEqual({
    entries: [{ rank: 1, account: sessions[0].account, value: 30, played: 2 }],
    total: 3,
    own: { rank: 3, account, value: 10, played: 2 },
  });
  expect((await apiOf(server)('GET /games/duel/leaderboard?offset=1&limit=1')).body).toEqual({
    entries: [{ rank: 2, account: sessions[1].account, value: 20, played: 2 }],
    total: 3,
  });
  await expect(sessions[0].leaderboard('duel', { limit: 1000 })).rejects.toMatchObject({ code: 'bad-request' });
  await expect(sessions[0].leaderboard('chess')).rejects.toMatchObject({ code: 'unknown-game' });
});

test('a game may rank its lowest scores first', async () => {
  const session = await sessionOn(server);
  const seat = await session.play('sprint');
  for (const points of [12.5, 9.75, 11]) await seat.send('score', { points });
  await seat.leave();
  expect((await session.leaderboard('sprint')).own).toMatchObject({ value: 9.75, played: 3 });
});

test('a player reads their own saved data, less its secrets', async () => {
  const session = await sessionOn(server);
  expect(await session.saved('duel')).toEqual({ best: 0, seen: {} });
  await (await session.play('duel')).send('score', { points: 0.5 });
  expect(await session.saved('duel')).toEqual({ best: 0.5, seen: { moon: 1 } });
  expect((await apiOf(server, session.token)('GET /games/sprint/saved')).body).toEqual({ best: 0, seen: {} });
  expect((await apiOf(server)('GET /games/duel/saved')).status).toBe(401);
});

test('a result that names a player twice fails its step, and says why', async () => {
  const seat = await (await sessionOn(server)).play('duel', { private: true });
  expect((await seat.send('cheat')).reason).toContain('world.rate needs a list of 2 to 256 different players');
});

test.each([
  [{ queue: { size: 3 } }, 'queue.size must be'],
  [{ queue: { size: 2, minSize: 3 } }, 'queue.minSize must be'],
  [{ queue: { size: 2, ratingGap: -1 } }, 'queue.ratingGap must be'],
  [{ queue: { size: 2, gap: 1 } }, 'queue.gap is not known'],
  [{ leaderboard: 'best' }, 'leaderboard must be'],
  [{ replays: true }, 'replays must be'],
])('the definition %j is refused', (more, message) => {
  expect(() => rankedGame('duel', more)).toThrow(message);
});

test('ratings count once through a crash, in a private world whose invite still works', async () => {
  const first = await serverProcess('--games', RANKED_GAMES);
  const [one, other] = [await sessionOn(first), await sessionOn(first)];
  const seat = await one.play('duel', { private: true });
  const otherSeat = await other.join(seat.invite);
  const ratings = async () =>
    (await one.leaderboard('duel', { by: 'rating' })).entries.map(({ value, played }) => [value, played]);
  await seat.send('win');
  await first.stop();
  const second = await throughRestart([seat, otherSeat], () => serverProcess(...first.again));
  expect(await ratings()).toEqual([
    [1016, 1],
    [984, 1],
  ]);
  expect(await one.worlds()).toEqual([]);
  expect((await (await sessionOn(second)).join(seat.invite, { spectate: true })).world).toBe(seat.world);

  await seat.send('draw');
  expect(await ratings()).toEqual([
    [1015, 2],
    [985, 2],
  ]);
  await second.stop();
  damage(first.data, seat.world, sql(first.data, 'select max(seq) as seq from rating_changes')[0].seq);
  await throughRestart([seat, otherSeat], () => serverProcess(...first.again));
  await until(async () => (await ratings())[0][1] === 1);
  expect(await ratings()).toEqual([
    [1016, 1],
    [984, 1],
  ]);
});
