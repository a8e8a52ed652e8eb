import { once } from 'node:events';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { SteppedClock } from '../../src/base/stepped-clock.js';
import { Origins } from '../../src/gateway/http/origins.js';
import { SIGN_IN_WAIT_MS, SiteSignIn } from '../../src/gateway/http/site-sign-in.js';
import type { Attempt } from '../../src/server/index.js';
import { apiOf } from '../support/clients/api.js';
import { tcpClient } from '../support/clients/text-clients.js';
import { sessionOn } from '../support/process/servers.js';
import { byQuery, site } from './site.js';

const as = (server: { url: string }, query: string, token?: string) =>
  sessionOn({ url: `${server.url}?${query}` }, { token });
const DENIED = { code: 'permission-denied' };

test("each of the site's ids is one account, which wins over a token and gets none", async () => {
  const server = await site({ signIn: async (request) => byQuery(request) });
  const guest = await sessionOn(server);
  expect(guest.account).toBeUndefined();
  await guest.setName('Visitor');

  const ada = await as(server, 'id=7&name=Ада', guest.token);
  expect([ada.account, ada.token]).toEqual([{ id: 2, name: 'Ада', guest: false }, undefined]);
  expect((await as(server, 'id=7&name=Other')).account).toEqual(ada.account);
  expect((await apiOf(server)('GET /account?id=7')).body).toEqual(ada.account);
  expect((await as(server, 'id=8&name=Ада')).account?.name).toMatch(/^Ада \d+$/);
  expect((await sessionOn(server, { token: guest.token })).account).toEqual(guest.account);
});

test('signIn can make an admin, while a permit that always agrees makes none', async () => {
  const server = await site({ signIn: byQuery, permit: () => true });
  const { id } = await (await as(server, 'id=1')).run('rps');
  await expect((await as(server, 'id=2')).kill(id)).rejects.toMatchObject(DENIED);
  await (await as(server, 'id=2&admin')).kill(id);
  expect((await apiOf(server)('GET /worlds')).body).toEqual([]);
});

test('signIn is asked for pages of the site and of listed origins, and for no others', async () => {
  const [listed, foreign] = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];
  const server = await site({ signIn: () => ({ id: 1 }), origins: [listed, '*'] });
  for (const origin of [server.origin, listed, foreign, 'null']) {
    const isTrusted = origin === server.origin || origin === listed;
    const { status, headers } = await fetch(`${server.url}/api/account`, { headers: { origin } });
    expect(status).toBe(isTrusted ? 200 : 401);
    expect(headers.get('Access-Control-Allow-Origin')).toBe(origin === listed ? listed : '*');
    const socket = new WebSocket(`${server.url}/ws`, { origin });
    socket.on('open', () => socket.send(JSON.stringify({ id: 1, command: 'hello', protocol: 1 })));
    expect('account' in JSON.parse((await once(socket, 'message'))[0]).result).toBe(isTrusted);
    socket.close();
  }
  expect(server.log().match(/signIn is not asked.*/g)).toEqual([expect.stringContaining(foreign)]);
});

test('a signIn that throws or returns no id lets nobody in, and only the log says why', async () => {
  const server = await site({
    signIn({ url }) {
      if (url?.includes('throw')) throw new Error('The database is down');
      return { name: 'Nameless' } as never;
    },
  });
  for (const query of ['throw', 'other'])
    await expect(as(server, query)).rejects.toMatchObject({
      code: 'unavailable',
      message: 'The site could not check who you are',
    });
  expect(server.log()).toMatch(/The database is down.*The user's id must be some text or a whole number/s);
});

test('a signIn that never answers is given up', async () => {
  const clock = new SteppedClock();
  const hook = new SiteSignIn(() => new Promise(() => {}), new Origins([], undefined as never), {
    clock,
    log: { error() {} },
  } as never);
  const asking = hook.identifierFor({ headers: {} } as never)?.();
  clock.advanceTo(SIGN_IN_WAIT_MS);
  await expect(asking).rejects.toMatchObject({ code: 'unavailable' });
});

test('permit is asked for every action, and what it forbids does not happen', async () => {
  const refused: Attempt[] = [];
  let isOpen = true;
  const permit = (attempt: Attempt) => isOpen || (refused.push(attempt) > 0 && { reject: 'Closed today' });
  const server = await site({ games: ['rps-duel', 'arena'], signIn: byQuery, permit });
  const [ada, nobody] = [await as(server, 'id=7&team=red&admin'), await sessionOn(server)];
  const seat = await ada.play('rps-duel');
  const api = (route: string, body?: object) =>
    apiOf(server)(`${route}?id=7&team=red&admin`, body).then(({ body }) => Promise.reject(body.error));
  isOpen = false;

  const attempts: [string, () => Promise<unknown>][] = [
    ['guest', () => nobody.play('rps-duel')],
    ['register', () => nobody.register('Newcomer', 'long enough')],
    ['play', () => ada.play('rps-duel', { private: true })],
    ['play', () => ada.join(seat.invite)],
    ['play', () => ada.queue('rps-duel')],
    ['play', () => api('POST /play', { game: 'rps-duel' })],
    ['spectate', () => ada.join(seat.world, { spectate: true })],
    ['run', () => ada.run('rps-duel')],
    ['kill', () => ada.kill(seat.world)],
    ['chat', () => seat.say('Hello')],
    ['replay', () => api(`GET /replays/${seat.world}`)],
  ];
  for (const [, attempt] of attempts)
    await expect(attempt()).rejects.toMatchObject({ ...DENIED, message: 'Closed today' });
  expect(refused.map(({ action }) => action)).toEqual(attempts.map(([action]) => action));
  for (const attempt of refused.slice(2))
    expect(attempt).toMatchObject({ game: 'rps-duel', account: ada.account, user: { team: 'red' } });
  expect((await ada.worlds()).map(({ id }) => id)).toEqual([seat.world]);

  expect(String((await once(new WebSocket(`${server.url}/io-game`), 'close'))[1])).toBe('Closed today');
  expect(await (await tcpClient(server)).ask('guest')).toBe('err Closed_today');
});

test('an async permit permits nothing, and the log says why', async () => {
  const server = await site({ permit: (async () => true) as never });
  await expect((await sessionOn(server)).play('rps')).rejects.toMatchObject({ code: 'internal' });
  expect(server.log()).toContain('It cannot be async');
});

test("a party's leader takes no member where permit forbids them", async () => {
  const permit = ({ action, account }: Attempt) => action !== 'play' || account?.name !== 'Barred';
  const server = await site({ games: ['arena'], signIn: byQuery, permit });
  const [leader, member] = [await as(server, 'id=1&name=Leader'), await as(server, 'id=2&name=Barred')];
  await member.joinParty((await leader.party()).code);
  await expect(leader.play('arena')).rejects.toMatchObject(DENIED);
  expect([leader.seat, member.seat]).toEqual([undefined, undefined]);
});
