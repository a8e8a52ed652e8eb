import { SignJWT } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { apiOf } from '../support/clients/api.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { rawSocket } from '../support/clients/raw-socket.js';
import { tcpClient, textPlayer } from '../support/clients/text-clients.js';
import { sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { serverWithAdmin } from './setup.js';

const CHEATING = { code: 'banned', message: 'You are banned: Cheating' };

test('a ban of an account takes hold on every wire, outlasts a restart, and can be lifted', async () => {
  const { server, admin } = await serverWithAdmin();
  const texter = await textPlayer(server);
  const { name } = texter;
  expect(await texter.tcp.ask(`join ${await texter.tcp.run('duel')}`)).toBe('ok');
  const [player, idler, bystander] = await Promise.all([1, 2, 3].map(() => sessionOn(server)));
  const { id } = await player.signIn(name, 'secret');
  await idler.signIn(name, 'secret');
  const seat = await player.play('sprint');
  const other = await bystander.play('sprint');
  const { token } = player;

  const ban = await admin('POST /admin/bans', { name: name.toUpperCase(), reason: ' Cheating\n' });
  expect(ban.body).toMatchObject({ account: { id, name }, reason: 'Cheating', by: 'mario (account 1)' });
  expect(await seat.closed).toEqual(CHEATING);
  await until(() => player.status === 'closed' && idler.status === 'closed');
  expect(await texter.tcp.next()).toBe('err You_are_banned:_Cheating');
  expect((await texter.udp.upTo('err ')).at(-1)).toBe('err You_are_banned:_Cheating\n');
  await texter.tcp.closed;
  expect([other.status, (await bystander.worlds()).map(({ players }) => players)]).toEqual(['playing', [0, 1]]);
  expect(server.log()).toContain(`[Admin] mario (account 1) at 127.0.0.1 banned ${name} (account ${id}): Cheating`);

  await server.close();
  const again = await serverWithAdmin({ data: server.data });
  await expect(sessionOn(again.server, { token })).rejects.toMatchObject(CHEATING);
  expect(await apiOf(again.server, token)('GET /account')).toMatchObject({ status: 403, body: { error: CHEATING } });
  const stranger = await sessionOn(again.server);
  await expect(stranger.signIn(name, 'secret')).rejects.toMatchObject(CHEATING);
  await expect(stranger.signIn(name, 'a guess')).rejects.toMatchObject({ code: 'authentication-failed' });
  expect(await (await tcpClient(again.server)).ask(`auth ${name} secret`)).toBe('err You_are_banned:_Cheating');

  expect((await again.admin('GET /admin/bans?search=cheat')).body).toEqual({ total: 1, items: [ban.body] });
  expect((await again.admin('DELETE /admin/bans', { account: id })).status).toBe(204);
  expect((await sessionOn(again.server, { token })).account.name).toBe(name);
  expect((await again.admin('DELETE /admin/bans', { account: id })).code).toBe('not-found');
});

test('a ban reaches a JWT and a guest, frees a held seat, and ends by itself', async () => {
  const jwtSecret = 'a secret of thirty-two characters';
  const { server, admin } = await serverWithAdmin({ jwtSecret });
  const signing = new SignJWT({ sub: 'ada', name: 'Ada' }).setProtectedHeader({ alg: 'HS256' });
  const jwt = await signing.setExpirationTime('9h').sign(Buffer.from(jwtSecret));
  const signIn = () => apiOf(server)('POST /sessions', { jwt });
  expect((await signIn()).status).toBe(201);
  const { until: end } = (await admin('POST /admin/bans', { name: 'Ada', reason: 'Rude', seconds: 3600 })).body;
  expect((await signIn()).body.error.message).toMatch(/^You are banned until \d{4}-\d\d-\d\d \d\d:\d\d UTC: Rude$/);

  const world = (await admin('POST /worlds', { game: 'duel' })).body.id;
  const guest = await handMadeClient(server, world);
  const { name } = (await apiOf(server, guest.token)('GET /account')).body;
  guest.socket.terminate();
  await until(() => server.log().includes('disconnected'));
  await admin('POST /admin/bans', { name, reason: 'Cheating' });
  expect((await admin(`GET /worlds/${world}`)).body.players).toBe(0);
  expect((await apiOf(server, guest.token)('POST /accounts', { name: 'New', password: 'x' })).code).toBe('banned');

  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['Date'], now: end - 1 });
  expect((await signIn()).code).toBe('banned');
  vi.setSystemTime(end);
  expect((await signIn()).status).toBe(201);
});

test('a ban of an address closes all its connections, and lets no new one in', async () => {
  const { server, order } = await serverWithAdmin({ games: [RANKED_GAMES, 'arena'] });
  const [session, tcp, adapter] = await Promise.all([
    sessionOn(server),
    tcpClient(server),
    rawSocket(server, '/io-game'),
  ]);
  const seat = await session.play('duel');
  await until(async () => (await session.worlds()).some(({ game, players }) => game === 'arena' && players));
  const message = 'Your address is banned: Flood';
  const answer = await order({ order: 'ban', address: '127.0.0.9/24', reason: 'Flood' });
  expect(answer.lines).toEqual(['Banned 127.0.0.0/24']);
  expect(await seat.closed).toEqual({ code: 'banned', message });
  expect((await adapter.closed).reason).toBe(message);

  await expect(sessionOn(server)).rejects.toMatchObject({ code: 'banned', message });
  expect(await (await rawSocket(server, '/io-game')).closed).toEqual({ code: 1008, reason: message });
  expect((await apiOf(server)('POST /guests')).body.error.message).toBe(message);
  for (const client of [tcp, await tcpClient(server)]) {
    expect(await client.next()).toBe('err Your_address_is_banned:_Flood');
    await client.closed;
  }
  await expect(order({ order: 'unban', address: '127.0.0.1' })).rejects.toThrow('There is no ban of 127.0.0.1');
  await order({ order: 'unban', address: '::ffff:127.0.0.0/120' });
  expect(await (await tcpClient(server)).ask('guest')).toBe('ok');
});

test("a ban goes by the address that a trusted proxy gives, and a bad or self-defeating one isn't made", async () => {
  const { server, admin } = await serverWithAdmin({ trustedProxies: ['127.0.0.1'] });
  const statusAt = async (address: string) =>
    (await fetch(`${server.url}/api/games`, { headers: { 'X-Forwarded-For': address } })).status;
  await admin('POST /admin/bans', { address: '2001:db8:0:1::5/64', reason: 'Spam' });
  expect([await statusAt('2001:db8:0:1:ffff::1'), await statusAt('2001:db8:0:2::1')]).toEqual([403, 200]);

  for (const [given, words] of [
    [{ name: 'mario' }, 'would shut you out too'],
    [{ address: '0.0.0.0/0' }, 'would shut you out too'],
    [{ address: '1.2.3' }, '"1.2.3" is no address or range'],
    [{}, 'Give just one of'],
    [{ name: 'luigi', address: '192.0.2.1' }, 'Give just one of'],
    [{ name: 'Guest 2' }, 'No account is named Guest 2'],
    [{ account: 99 }, 'Unknown account id 99'],
    [{ name: 'luigi', reason: ' ' }, 'The reason is empty'],
    [{ name: 'luigi', seconds: 0 }, 'seconds must be'],
  ] as const) {
    const { status, body } = await admin('POST /admin/bans', { reason: 'Why not', ...given });
    expect([status === 400 || status === 404, body.error.message]).toEqual([true, expect.stringContaining(words)]);
  }
  expect((await admin('GET /admin/bans')).body.total).toBe(1);
});
