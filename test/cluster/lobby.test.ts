import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { textClient } from '../durability/text-client.js';
import { add, ledgers, operatorOn, playerOn, throughRestart } from '../fixtures/ledger.js';
import { apiOf, guestApi } from '../support/clients/api.js';
import { textPlayer } from '../support/clients/text-clients.js';
import { scratchFolder, serverProcess, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { clustersForFile, LONG_LEASE } from './setup.js';

const newCluster = clustersForFile();

/** Two gateways, and hosts that are neither. */
async function spread(context, flags: string[], hosts = 1) {
  const cluster = await newCluster(context, [...flags, ...LONG_LEASE]);
  const one = await cluster.start('one', 'gateway');
  const [two, ...others] = await Promise.all([
    cluster.start('two', 'gateway'),
    ...Array.from({ length: hosts }, (_, i) => cluster.start(`host${i}`, 'host')),
  ]);
  for (const { log } of [one, two]) await until(() => log().match(/is in reach/g)?.length >= hosts + 1);
  return { ...cluster, one, two, hosts: others };
}

const idsOn = async (node) => (await apiOf(node)('GET /worlds')).body.map(({ id }) => id);

test('one world is played on every wire through any gateway, and is listed, talked in and killed across them', async (context) => {
  const { one, two, hosts } = await spread(context, ['--games', 'arena,rps']);
  const text = await textClient(two);
  await text.command('events on');
  const operator = await operatorOn(one);
  const { id, invite } = await operator.run('arena');
  expect(await text.next()).toBe(`event started;${id};arena`);

  const bySocket = await operator.join(id);
  const linked = await sessionOn(two, { link: 'auto' });
  const byLink = await linked.join(invite);
  await until(() => linked.stats.link === 'udp');
  const adapter = new WebSocket(`${one.url.replace('http', 'ws')}/io-game`);
  onTestFinished(() => adapter.terminate());
  for (let i = 0; i < 3; i++) await once(adapter, 'message');
  for (const node of [one, two]) await until(async () => (await apiOf(node)(`GET /worlds/${id}`)).body.players === 3);
  const pages = [];
  linked.onWorldPage({ game: 'arena', joinable: true }, (page) => pages.push(page));
  await until(() => pages.at(-1)?.players === 3);
  const { tick } = byLink;
  await until(() => byLink.tick > tick + 3);

  const heard = { here: [], there: [] };
  bySocket.onChat(({ text }) => heard.here.push(text));
  byLink.onChat(({ text }) => heard.there.push(text));
  await bySocket.say('grüß dich');
  await until(() => heard.there.length);
  await linked.mute(operator.account.id);
  await bySocket.say('unheard');
  await byLink.say('bye');
  await until(() => heard.here.length === 3);
  expect(heard).toEqual({ here: ['grüß dich', 'unheard', 'bye'], there: ['grüß dich', 'bye'] });

  await text.command('auth mario Its-aMe');
  await text.command('events off');
  expect(await text.command('play rps')).toMatch(/^world \d+$/);
  expect(await text.play('rock')).toMatch(/^[rps]r /);
  expect(await text.command(`kill ${id}`)).toBe('ok');
  for (const seat of [bySocket, byLink]) expect((await seat.closed).code).toBe('killed');
  await until(async () => !(await idsOn(one)).includes(id));
  await until(() => pages.at(-1).total === 0);
  await expect(linked.join(invite)).rejects.toMatchObject({ code: 'unknown-invite' });

  // A host takes no clients.
  expect((await fetch(`${hosts[0].url}/readyz`)).status).toBe(200);
  expect((await fetch(`${hosts[0].url}/api/games`)).status).toBe(404);
  await expect(sessionOn(hosts[0])).rejects.toMatchObject({ code: 'unreachable' });
});

test('a rush on two gateways starts only the worlds that it needs, and overfills none', async (context) => {
  const { one, two, owners } = await spread(context, ledgers({}).flags, 2);
  const sessions = await Promise.all(Array.from({ length: 30 }, (_, i) => sessionOn(i % 2 ? one : two)));
  const seats = await Promise.all(sessions.map((session) => session.play('ledger')));
  const worlds = [...(await owners()).keys()];
  expect(worlds.map((id) => seats.filter(({ world }) => world === id).length).sort()).toEqual([6, 8, 8, 8]);

  const again = await sessionOn(one, { token: sessions[0].token });
  expect(await again.play('ledger')).toMatchObject({ world: seats[0].world, player: seats[0].player });
  expect((await seats[0].closed).code).toBe('replaced');

  const own = await sessions[1].play('ledger', { private: true });
  expect((await seats[1].closed).code).toBe('left');
  await expect(sessions[2].join(own.world)).rejects.toMatchObject({ code: 'unknown-world' });
  expect((await sessions[2].join(own.invite)).world).toBe(own.world);

  for (const session of [again, ...sessions]) session.close();
  await until(async () => !(await idsOn(two)).length);
});

test('the queue matches players of different gateways, and outlives the node that kept it', async (context) => {
  const { one, two, hosts } = await spread(context, ['--games', 'rps-duel']);
  const polling = await guestApi(one);
  const elsewhere = apiOf(two, polling.token);
  expect((await polling('POST /queue', { game: 'rps-duel' })).status).toBe(202);
  expect((await elsewhere('GET /queue')).body.progress.waiting).toBe(1);
  const seat = await (await sessionOn(two)).queue('rps-duel');
  expect((await elsewhere('GET /queue')).body.match.world).toBe(seat.world);

  const waits = [];
  const waiting = (await sessionOn(two)).queue('rps-duel', { onProgress: ({ waitedMs }) => waits.push(waitedMs) });
  await until(() => waits.at(-1) > 0);
  // The oldest node is the matchmaker.
  await one.stop('SIGTERM');
  const [first, second] = await Promise.all([waiting, (await sessionOn(two)).queue('rps-duel')]);
  expect(first.world).toBe(second.world);
  expect(waits.slice(1)).not.toContain(0);
  expect(hosts[0].log()).not.toContain('"level":"error"');
});

test("only one world in the cluster has an account's saved data at a time", async (context) => {
  const { one, two, owners, sql } = await spread(context, ledgers({}).flags, 2);
  const operator = await operatorOn(one);
  const byNode = new Map();
  await until(async () => {
    const { id } = await operator.run('ledger');
    return byNode.set((await owners()).get(id), id).size === 2;
  });
  const sessions = [operator, await operatorOn(two)];
  const worlds = [...byNode.values()];
  let acked = 0;
  const race = async (session, i) => {
    for (let round = 0; round < 10; round++) {
      const seat = await session.join(worlds[i]).catch(({ code }) => void expect(code).toBe('replaced'));
      if ((await seat?.send('add'))?.ok) acked++;
      await seat?.leave();
    }
  };
  await Promise.all(sessions.map(race));
  const seat = await operator.join(worlds[0]);
  await add(seat);
  const [{ n }] = await sql('select count(*) as n from scores');
  expect(seat.mine.sums[0].count).toBe(n);
  expect(n).toBeGreaterThan(acked);
  expect((await sessions[1].join(worlds[1])).mine.sums[0].count).toBe(n);
  expect((await seat.closed).code).toBe('replaced');
});

test('a seat from before there was a cluster gives up its saved data too', async (context) => {
  const { flags } = ledgers({});
  const { start, url, sql } = await newCluster(context, [...flags, ...LONG_LEASE, '--account-worlds', '10000']);
  const alone = await serverProcess('--database', url, ...flags);
  const before = await operatorOn(alone);
  const { id } = await before.run('ledger');
  await add(await before.join(id), 2);
  await alone.stop('SIGTERM');
  before.close();

  const first = await start('first');
  await until(async () => (await sql('select from saved_holders')).length);
  const [staying, moving] = [await operatorOn(first), await operatorOn(await start('second'))];
  const seat = await staying.join(id);
  const onSecond = `select worlds.id from worlds join nodes on nodes.id = node_id where status like '%"second"%'`;
  const other = await until(() => moving.run('ledger').then(async () => (await sql(onSecond))[0]));
  expect((await moving.join(other.id)).mine.sums[0].count).toBe(2);
  expect((await seat.closed).code).toBe('replaced');
});

test("worlds that are still starting count towards their account's limit", async (context) => {
  const { start, owners } = await newCluster(context, [...ledgers({}).flags, ...LONG_LEASE]);
  const node = await start('a', 'all', '--account-worlds', '2');
  const api = apiOf(node, (await operatorOn(node)).token);
  await Promise.all(Array.from({ length: 8 }, () => api('POST /worlds', { game: 'ledger' })));
  expect((await owners()).size).toBe(2);
});

test('a text client is told why its world takes no moves', async (context) => {
  const { start, postgres } = await newCluster(context, ledgers({ tickMs: 40 }).flags);
  const { tcp, udp } = await textPlayer(await start('a'));
  await until(async () => /^world \d+$/.test(await tcp.ask('play ledger')));
  await postgres.stop('immediate');
  await vi.waitUntil(
    () => {
      udp.send('add');
      return udp.unread.some((datagram) => datagram.startsWith('err The_world_is_paused'));
    },
    { timeout: 60_000, interval: 200 },
  );
});

test('an admin on one gateway sees every node, and inspects, announces, kicks, bans and reloads across them', async (context) => {
  const games = ledgers({});
  const { one, two, hosts, url } = await spread(context, games.flags);
  const fromAfar = await tickwell('users', 'list', '--database', url, '--data', scratchFolder()).exited;
  expect(fromAfar).toMatchObject({ code: 0, stdout: expect.stringContaining('mario') });
  expect((await tickwell('users', 'role', 'mario', 'admin', '--data', hosts[0].data).exited).code).toBe(0);
  const admin = apiOf(one, (await operatorOn(one)).token);
  const [banned, kicked] = [await playerOn(two), await playerOn(two)];
  await add(banned.seat, 2);

  const nodes = (await admin('GET /admin/nodes')).body;
  expect(nodes.map(({ node, role, sessions }) => [node, role, sessions.total]).sort()).toEqual([
    ['host0', 'host', 0],
    ['one', 'gateway', 1],
    ['two', 'gateway', 2],
  ]);
  const { world } = banned.seat;
  expect((await admin('GET /admin/worlds')).body.items).toMatchObject([{ id: world, node: 'host0' }]);
  expect((await admin(`GET /admin/worlds/${world}`)).body.tables.sums.items).toMatchObject([
    { count: 2 },
    { count: 0 },
  ]);

  const heard = new Promise((resolve) => kicked.seat.onChat(resolve));
  await admin('POST /admin/announcements', { text: 'Back soon' });
  expect((await heard).text).toBe('Back soon');

  games.rewrite({ step: 10 });
  const { body } = await throughRestart([banned.seat], () => admin('POST /admin/reloads'));
  expect(body.message.match(/Changed: ledger/g)).toHaveLength(3);
  await add(banned.seat);
  expect(banned.seat.state.globals.total).toBe(12);

  const sessions = nodes.flatMap(({ sessions }) => sessions.items);
  await admin('POST /admin/kicks', {
    session: sessions.find(({ account }) => account.id === kicked.session.account.id).id,
  });
  expect((await kicked.seat.closed).code).toBe('kicked');
  const { token } = banned.session;
  await admin('POST /admin/bans', { account: banned.session.account.id, reason: 'Spam' });
  expect(await banned.seat.closed).toMatchObject({ code: 'banned' });
  await expect(sessionOn(two, { token })).rejects.toMatchObject({ code: 'banned' });
});
