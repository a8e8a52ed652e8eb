import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { apiOf, guestApi } from '../support/clients/api.js';
import { tcpClient } from '../support/clients/text-clients.js';
import { gameFile, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { serverWithAdmin } from './setup.js';

const ROUTES = [
  ...['nodes', 'worlds', 'worlds/1', 'bans', 'unknown'].map((path) => `GET /admin/${path}`),
  ...['bans', 'kicks', 'announcements', 'reloads'].map((path) => `POST /admin/${path}`),
  'DELETE /admin/bans',
];

test('every route is for admins only, and a role that is taken away is gone at the next request', async () => {
  const { server, admin } = await serverWithAdmin();
  const statuses = async (api) => new Set(await Promise.all(ROUTES.map(async (route) => (await api(route)).status)));
  expect(await statuses(apiOf(server))).toEqual(new Set([401]));
  expect(await statuses(await guestApi(server))).toEqual(new Set([403]));
  expect((await admin('GET /admin/nodes')).status).toBe(200);
  await server.setRole('mario', 'player');
  expect(await statuses(admin)).toEqual(new Set([403]));
});

test('sessions are listed, searched and paged, hear announcements, and can be kicked', async () => {
  const { server, admin } = await serverWithAdmin();
  const [player, runner] = [await sessionOn(server), await sessionOn(server, { link: 'auto' })];
  await player.setName('Zoë');
  const [seat, far] = [await player.play('duel', { private: true }), await runner.play('sprint')];
  const tcp = await tcpClient(server);
  const sessions = async (query = '') => (await admin(`GET /admin/nodes?${query}`)).body[0].sessions;
  await until(async () => {
    const [first, second] = (await sessions()).items;
    return first.roundTripMs >= 0 && second.wire === 'udp';
  });
  const [{ node, role, vitals }] = (await admin('GET /admin/nodes')).body;
  expect([role, vitals.players]).toEqual(['all', 2]);
  const { items } = await sessions();
  expect(items).toMatchObject([
    { wire: 'websocket', address: '127.0.0.1', account: player.account, game: 'duel', world: seat.world },
    { account: runner.account, game: 'sprint', spectating: false },
    { wire: 'text', name: '[TCP] Client 1' },
  ]);
  expect(items[0].id.startsWith(`${node}:`)).toBe(true);
  expect(await sessions('search=ZOË')).toMatchObject({ total: 1, items: [{ id: items[0].id }] });
  expect(await sessions('offset=2&limit=1')).toMatchObject({ total: 3, items: [{ wire: 'text' }] });
  expect((await admin('GET /admin/nodes?limit=201')).status).toBe(400);

  const heard = [seat, far].map((each) => {
    const lines = [];
    each.onChat(({ from, text }) => lines.push(`${from.id} ${text}`));
    return lines;
  });
  expect(await tcp.ask('events on')).toBe('ok');
  await admin('POST /admin/announcements', { text: 'Only you', world: seat.world });
  expect((await apiOf(server)('GET /announcement')).body).toEqual({});
  await admin('POST /admin/announcements', { text: 'Back in\nfive; bye' });
  expect(await tcp.next()).toBe('event chat;0;Announcement;Back_in_five__bye');
  await until(() => heard.flat().length === 3);
  expect(heard).toEqual([['0 Only you', '0 Back in five; bye'], ['0 Back in five; bye']]);
  expect((await apiOf(server)('GET /announcement')).body).toEqual({ text: 'Back in five; bye' });
  expect((await admin('POST /admin/announcements', { text: 'Hi', world: 99 })).code).toBe('unknown-world');

  expect(await tcp.ask('events off')).toBe('ok');
  for (const { id } of items)
    expect((await admin('POST /admin/kicks', { session: id, reason: 'Idle' })).status).toBe(204);
  const kicked = { code: 'kicked', message: 'An admin has removed you: Idle' };
  expect([await seat.closed, await far.closed]).toEqual([kicked, kicked]);
  expect(await tcp.next()).toBe('err An_admin_has_removed_you:_Idle');
  await until(async () => player.status === 'closed' && runner.status === 'closed' && !(await sessions()).total);
  expect((await admin('POST /admin/kicks', { session: items[0].id })).status).toBe(404);
  expect((await sessionOn(server, { token: player.token })).account.name).toBe('Zoë');
  for (const deed of ['announced: Back in five; bye', 'kicked Zoë (account 4) on [WS] Client 1: Idle'])
    expect(server.log()).toContain(`[Admin] mario (account 1) at 127.0.0.1 ${deed}`);
});

const VAULT = `
import { defineGame, t } from 'tickwell';
export default defineGame({
  id: 'vault',
  name: 'Vault',
  seats: { max: 2 },
  globals: { code: t.int().visibleTo('nobody') },
  tables: {
    coins: t.table({ worth: t.int() }).visibleTo('nobody'),
    scrolls: t.table({ lines: t.list(t.string(1000), 100) }).visibleTo('nobody'),
  },
}).rules({
  start(world) {
    world.globals.code = 4711;
    for (let worth = 0; worth < 120; worth++) world.tables.coins.add({ worth });
    for (let i = 0; i < 30; i++) world.tables.scrolls.add({ lines: Array(100).fill('x'.repeat(1000)) });
  },
});`;

test('a private world is listed, inspected within bounds, reloaded and killed', async () => {
  const file = gameFile(VAULT);
  const { server, admin } = await serverWithAdmin({ games: [file] });
  const seat = await (await sessionOn(server)).play('vault', { private: true });
  expect((await admin('GET /admin/worlds')).body).toMatchObject({
    total: 1,
    items: [{ id: 1, game: 'vault', kind: 'private', players: 1, node: expect.any(String) }],
  });
  const { body } = await admin('GET /admin/worlds/1');
  const { globals, coins, scrolls } = body.tables;
  expect([body.schema.id, globals.items[0].code, body.players.items[0].name]).toEqual(['vault', 4711, 'Guest 4']);
  expect([coins.total, coins.items.length, scrolls.total]).toEqual([120, 50, 30]);
  expect(scrolls.items[0].lines.slice(-2)).toEqual([`${'x'.repeat(200)}…`, '…']);
  expect(JSON.stringify(body).length).toBeLessThan(100_000);
  const { tables } = (await admin('GET /admin/worlds/1?offset=100')).body;
  expect([tables.coins.items[0].worth, tables.coins.items.length, tables.globals]).toEqual([100, 20, globals]);

  writeFileSync(file, `${VAULT} }`);
  expect((await admin('POST /admin/reloads')).body.error.message).toMatch(/^The reload is refused.*game\.ts/);
  writeFileSync(file, VAULT.replace('4711', '42'));
  expect((await admin('POST /admin/reloads')).body.message).toContain('Changed: vault');
  expect((await admin('DELETE /worlds/1')).status).toBe(204);
  expect(await seat.closed).toMatchObject({ code: 'killed' });
  expect(server.log().match(/(?<=mario \(account 1\) at 127.0.0.1 ).*/g)).toEqual([
    'inspected world 1',
    'asked for a reload',
    'asked for a reload',
    'killed world 1',
  ]);
});

test('tickwell users warns whenever an admin is left with a password that is or may be weak', async () => {
  const { order } = await serverWithAdmin();
  const strong = 'plum gravel onset 71';
  for (const [request, warning] of [
    [{ order: 'add', name: 'Ada', password: 'x', role: 'admin' }, 'the password is weak: it has fewer than 12'],
    [{ order: 'password', name: 'ada', password: strong }, undefined],
    [{ order: 'password', name: 'ada', password: 'Password1234!' }, 'the password is weak: it is mostly'],
    [{ order: 'add', name: 'Bob', password: strong, role: 'admin' }, undefined],
    [{ order: 'add', name: 'Cy', password: 'x', role: 'player' }, undefined],
    [{ order: 'password', name: 'Cy', password: 'y' }, undefined],
    [{ order: 'role', name: 'Cy', role: 'admin' }, 'Cy keeps a password that may be weak'],
    [{ order: 'role', name: 'Cy', role: 'player' }, undefined],
    [{ order: 'role', name: 'luigi', role: 'admin' }, 'luigi is a demo account, whose password is public'],
  ] as const)
    expect((await order(request)).warning).toEqual(warning && expect.stringContaining(warning));
});
