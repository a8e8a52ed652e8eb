import { expect, test } from 'vitest';
import { connect } from '../../src/client/node.js';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { apiOf } from '../support/clients/api.js';
import { sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';

const server = sharedServer({ games: [LOBBY_GAMES] });

test('a session signs in, and its token is the same account again', async () => {
  const session = await sessionOn(server);
  await expect(session.signIn('mario', 'wrong')).rejects.toMatchObject({ code: 'authentication-failed' });
  expect([session.account, session.token]).toEqual([undefined, undefined]);
  const account = await session.signIn('mario', 'Its-aMe');
  expect(account).toEqual({ id: expect.any(Number), name: 'mario', guest: false });
  expect((await sessionOn(server, { token: session.token })).account).toEqual(account);
  await expect(connect(server.url, { token: `${session.token}x` })).rejects.toMatchObject({
    code: 'authentication-failed',
  });
});

test.for([
  ['Alice', 'aLICE'],
  ['Straße', 'STRASSE'],
  ['Ann Lee', ' ann_lee'],
])('%s signs in as %j, which is taken, and keeps the registered name', async ([name, typed]) => {
  const session = await sessionOn(server);
  const account = await session.register(name, 'Secret');
  await expect(session.register(typed, 'other')).rejects.toMatchObject({ code: 'name-taken' });
  await expect(session.signIn(typed, 'secret')).rejects.toMatchObject({ code: 'authentication-failed' });
  expect(await session.signIn(typed, 'Secret')).toEqual({ id: account.id, name, guest: false });
  expect((await apiOf(server)('POST /sessions', { name: typed, password: 'Secret' })).body.account).toEqual(account);
});

test('a name is kept as it was typed, and a password may have a semicolon', async () => {
  const session = await sessionOn(server);
  expect((await session.setName('_pale_rider')).name).toBe('_pale_rider');
  const account = await session.register('dark_knight', 'one;two');
  expect(account.name).toBe('dark_knight');
  await session.changePassword('one;two', ';three');
  expect(await (await sessionOn(server)).signIn('dark_knight', ';three')).toEqual(account);
  await expect((await sessionOn(server)).setName('dark knight')).rejects.toMatchObject({ code: 'name-taken' });
});

test('entering a world makes a guest, who lasts', async () => {
  const [session, other] = [await sessionOn(server), await sessionOn(server)];
  const seat = await session.play('mute');
  await other.play('mute');
  const { id } = session.account;
  expect(session.account).toEqual({ id, name: `Guest ${id}`, guest: true });
  expect(seat.mine.people).toMatchObject([{ name: `Guest ${id}` }]);
  expect(other.account.id).not.toBe(id);
  session.close();
  expect((await sessionOn(server, { token: session.token })).account).toEqual(session.account);
});

test('a guest who registers keeps their id and their seat', async () => {
  const session = await sessionOn(server);
  const seat = await session.play('mute');
  const { id } = session.account;
  await expect(session.register('MARIO', 'secret')).rejects.toMatchObject({ code: 'name-taken' });
  expect(await session.register('Toad', 'secret')).toEqual({ id, name: 'Toad', guest: false });
  expect(await seat.send('roll', { pips: 1 })).toEqual({ ok: true });
  expect(await session.run('pair')).toMatchObject({ game: 'pair' });
});

test('a member who registers again gets a second account, and the first stays as it was', async () => {
  const session = await sessionOn(server);
  const first = await session.register('Yoshi', 'one');
  expect((await session.register('Birdo', 'two')).id).not.toBe(first.id);
  expect(await session.signIn('Yoshi', 'one')).toEqual(first);
});

test("signing in as someone else gives up the first account's seat", async () => {
  const session = await sessionOn(server);
  const seat = await session.play('mute');
  await session.signIn('luigi', 'OkeyDokey');
  expect(await seat.closed).toMatchObject({ code: 'left' });
});
