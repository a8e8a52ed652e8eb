import { defineGame } from 'tickwell';
import { expect, onTestFinished, test } from 'vitest';
import { sdkSession } from '../../bench/stress/wires.js';
import { MAX_WATCHED_PAGES } from '../../src/gateway/sdk/list-watch.js';
import { lobbyInMemory } from '../support/in-memory/lobby.js';
import { limitedServer, times } from '../support/process/limited-server.js';
import { until } from '../support/until.js';

const gameOf = (id: string) => defineGame({ id, name: id, seats: { max: 2 } }).rules({});
const idsOf = ({ worlds }) => worlds.map(({ id }) => id);

async function fourWorlds() {
  const lobby = await lobbyInMemory(gameOf('a'), gameOf('b'));
  const owner = await lobby.member();
  for (const game of ['a', 'b', 'a', 'a']) await owner.run(game);
  await owner.play('a', { private: true });
  const players = await lobby.sessions(4);
  for (const [i, world] of [4, 4, 3].entries()) await players[i].join(world);
  return { ...lobby, owner, players };
}

test('a page is filtered, ordered and cut, and has no private world', async () => {
  const { owner } = await fourWorlds();
  expect(await owner.worldPage()).toEqual({ worlds: await owner.worlds(), total: 4, players: 3 });
  expect(idsOf(await owner.worldPage({ order: 'busiest' }))).toEqual([4, 3, 1, 2]);
  expect(await owner.worldPage({ game: 'a', joinable: true, offset: 1, limit: 1 })).toMatchObject({
    worlds: [{ id: 3 }],
    total: 2,
    players: 1,
  });
  const message = expect.stringMatching(/^limit /);
  await expect(owner.worldPage({ limit: 101 })).rejects.toMatchObject({ code: 'bad-request', message });
});

test('each watched page follows its worlds, and those that have not changed stay the same objects', async () => {
  const { clock, owner, players } = await fourWorlds();
  const [oldest, free] = [[], []];
  const stop = owner.onWorldPage({ limit: 3 }, (page) => oldest.push(page));
  owner.onWorldPage({ joinable: true, game: 'a' }, (page) => free.push(idsOf(page)));
  const settle = async () => {
    await owner.games();
    await clock.run(1000);
    await owner.games();
  };
  await settle();
  await players[3].join(3);
  await owner.kill(2);
  await settle();
  expect([oldest.map(idsOf), free]).toEqual([
    [
      [1, 2, 3],
      [1, 3, 4],
    ],
    [[1, 3], [1]],
  ]);
  expect(oldest[1]).toEqual(await owner.worldPage({ limit: 3 }));
  expect(oldest[1].worlds[0]).toBe(oldest[0].worlds[0]);

  stop();
  await owner.kill(1);
  await settle();
  expect([oldest.length, free.at(-1)]).toEqual([2, []]);
});

test('a connection watches only so many pages, and the HTTP API has the same pages', async () => {
  const server = await limitedServer({});
  const session = await server.session();
  const { token } = await session.ask('signIn', { name: 'mario', password: 'Its-aMe' });
  const watch = (number: number, on = true) => session.outcome('watchWorldPage', { watch: number, on });
  expect((await times(MAX_WATCHED_PAGES + 1, watch)).slice(-2)).toEqual(['ok', expect.stringMatching(/^too-many/)]);
  expect([await watch(0), await watch(1, false), await watch(99)]).toEqual(['ok', 'ok', 'ok']);

  for (const game of ['rps', 'arena', 'rps', 'rps']) await session.ask('run', { game });
  await session.ask('join', { world: 1 });
  const get = async (path: string) =>
    (await fetch(`${server.url}/api/worlds${path}`, { headers: { Authorization: `Bearer ${token}` } })).json();
  const page = await get('/page?game=rps&joinable=true&limit=1&offset=1');
  expect(page).toEqual(await session.ask('worldPage', { game: 'rps', joinable: true, limit: 1, offset: 1 }));
  expect([idsOf(page), page.total, await get('/killable?among=4,2,9')]).toEqual([[4], 2, [2, 4]]);
  expect(await get('/killable?among=3')).toEqual([3]);
  for (const path of ['/page?joinable=yes', '/page?order=newest', '/killable?among=1,x'])
    expect(await get(path)).toMatchObject({ error: { code: 'bad-request' } });
});

test('a watched page goes on after a reconnect', async () => {
  const server = await limitedServer({});
  const owner = await server.session();
  await owner.ask('signIn', { name: 'mario', password: 'Its-aMe' });
  const session = await sdkSession(server);
  onTestFinished(() => session.close());
  const totals = [];
  session.onWorldPage({}, ({ total }) => totals.push(total));
  await until(() => totals.length);
  await owner.ask('run', { game: 'rps' });
  session.sockets[0].terminate();
  await until(() => totals.at(-1) === 1);
  expect(totals).toEqual([0, 1]);
});
