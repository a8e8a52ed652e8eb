import { expect, test } from 'vitest';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { apiOf } from '../support/clients/api.js';
import { handMadeClient } from '../support/clients/hand-made-client.js';
import { serverHere, sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { sql } from '../support/stored.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: [RANKED_GAMES] });
const works = async (token: string) => (await apiOf(server, token)('GET /account')).status === 200;

/** One account in three sessions: two that share a token, and one that signed in by itself. */
async function thrice(name: string) {
  const here = await sessionOn(server);
  await here.register(name, 'secret');
  const [tab, away] = [await sessionOn(server, { token: here.token }), await sessionOn(server)];
  await away.signIn(name, 'secret');
  return { here, tab, away, tokens: [here.token, away.token] };
}

test('a guest chooses a name, which worlds see, and which may not be that of an account', async () => {
  const [session, other] = [await sessionOn(server), await sessionOn(server)];
  await expect(session.setName('ＭＡＲＩＯ')).rejects.toMatchObject({ code: 'name-taken' });
  for (const name of ['', 'Guest 1', 'a\u202eb', 'a\nb', 'x'.repeat(33)])
    await expect(session.setName(name)).rejects.toMatchObject({ code: 'invalid-credentials' });
  expect(session.account).toBeUndefined();
  expect(await session.setName(' Zoe\u0308 🎲 ')).toMatchObject({ name: 'Zoë 🎲', guest: true });
  expect((await session.play('duel')).mine.people).toMatchObject([{ name: 'Zoë 🎲' }]);
  await other.setName('Zoë 🎲');
  await other.setName('ゾーイ');
  expect(other.account.name).toBe('ゾーイ');
  await other.register('Daisy', 'secret');
  await expect(other.setName('Rose')).rejects.toMatchObject({ code: 'permission-denied' });
});

test('signing out ends one token, with its sessions and their seats', async () => {
  const { here, tab, away, tokens } = await thrice('Peach');
  const seat = await tab.play('duel');
  const told = [];
  tab.onAccount((account) => told.push(account));
  await here.signOut();
  expect([here.account, here.token]).toEqual([undefined, undefined]);
  expect(await seat.closed).toMatchObject({ code: 'signed-out' });
  expect([told, away.account.name]).toEqual([[undefined], 'Peach']);
  expect(await Promise.all(tokens.map(works))).toEqual([false, true]);
  await expect(tab.run('duel')).rejects.toMatchObject({ code: 'permission-denied' });
  await here.play('duel');
  expect(here.account.guest).toBe(true);
});

test('signing out everywhere ends every token and session', async () => {
  const { here, away, tokens } = await thrice('Wario');
  const seat = await away.play('duel');
  await here.signOut({ everywhere: true });
  expect(await seat.closed).toMatchObject({ code: 'signed-out' });
  expect([away.account, ...(await Promise.all(tokens.map(works)))]).toEqual([undefined, false, false]);
});

test('signing out everywhere frees a seat that is being held', async () => {
  const owner = await sessionOn(server);
  await owner.signIn('mario', 'Its-aMe');
  const { id } = await owner.run('duel', { rounds: 9 });
  const dropped = await handMadeClient(server, id);
  dropped.socket.terminate();
  await until(() => server.log().includes('disconnected'));
  await apiOf(server, dropped.token)('DELETE /sessions');
  expect((await apiOf(server)(`GET /worlds/${id}`)).body.players).toBe(0);
  await owner.kill(id);
});

test('a new password needs the old one, and signs out all but the token that set it', async () => {
  const { here, tab, away, tokens } = await thrice('Bowser');
  await expect(here.changePassword('wrong', 'new')).rejects.toMatchObject({ code: 'authentication-failed' });
  await expect(here.changePassword('secret', 'a\tb')).rejects.toMatchObject({ code: 'invalid-credentials' });
  await here.changePassword('secret', 'new one');
  await until(() => !away.account);
  expect([tab.account.name, ...(await Promise.all(tokens.map(works)))]).toEqual(['Bowser', true, false]);
  await expect(away.signIn('Bowser', 'secret')).rejects.toMatchObject({ code: 'authentication-failed' });
  expect(await away.signIn('Bowser', 'new_one')).toEqual(here.account);
});

test('a guest has no password to change', async () => {
  const session = await sessionOn(server);
  await session.setName('Boo');
  await expect(session.changePassword('', 'new')).rejects.toMatchObject({ code: 'no-password' });
});

test('deleting an account leaves nothing of it, and frees its name', async () => {
  const own = await serverHere({ games: [RANKED_GAMES] });
  const [doomed, other] = [await sessionOn(own), await sessionOn(own)];
  const { id } = await doomed.register('Koopa', 'secret');
  const [seat, otherSeat] = [await doomed.play('duel'), await other.play('duel')];
  await Promise.all([seat.send('score', { points: 1 }), otherSeat.send('score', { points: 2 }), seat.send('win')]);
  await Promise.all([doomed.mute(other.account.id), other.mute(id)]);
  const tables = ['tokens', 'scores', 'standings', 'ratings', 'rating_changes', 'saved', 'mutes'];
  const holding = (account) =>
    tables.filter((table) => sql(own.data, `select 1 from ${table} where account_id = ?`, account).length);
  await expect(doomed.deleteAccount()).rejects.toMatchObject({ code: 'authentication-failed' });
  expect(holding(id)).toEqual(tables);
  await doomed.deleteAccount('secret');
  expect(await seat.closed).toMatchObject({ code: 'signed-out' });
  expect([holding(id), holding(other.account.id)]).toEqual([[], tables.slice(0, -1)]);
  expect((await doomed.register('koopa', 'other')).id).not.toBe(id);
  await other.deleteAccount();
  expect((await doomed.leaderboard('duel')).total).toBe(0);
});

test('deleting an account in a rated duel gives the opponent the win and its rating', async () => {
  const own = await serverHere({ games: ['rps-duel'] });
  const [winner, quitter] = [await sessionOn(own), await sessionOn(own)];
  const [seat] = await Promise.all([winner.queue('rps-duel'), quitter.queue('rps-duel')]);
  await until(() => seat.state.globals.phase === 'playing');
  await quitter.deleteAccount();
  const ratings = async () => (await winner.leaderboard('rps-duel', { by: 'rating' })).entries;
  await until(async () => (await ratings()).length);
  expect(await ratings()).toMatchObject([{ account: winner.account, value: 1016 }]);
});

test('guests who have not come for long are deleted, and members are not', async () => {
  const first = await serverHere({ games: [RANKED_GAMES], demo: false });
  const [gone, back, member] = await Promise.all([1, 2, 3].map(() => sessionOn(first)));
  await (await gone.play('duel')).send('score', { points: 1 });
  await back.setName('Back');
  await member.register('Toad', 'secret');
  sql(first.data, 'update accounts set seen_at = ?', Date.now() - 31 * 86_400_000);
  await apiOf(first, back.token)('GET /account');
  for (const session of [gone, back, member]) session.close();
  await first.close();
  const second = await serverHere({ games: [RANKED_GAMES], demo: false, data: first.data });
  await until(async () => (await apiOf(second, gone.token)('GET /account')).status === 401);
  expect(sql(first.data, 'select name from accounts order by name')).toEqual([{ name: 'Back' }, { name: 'Toad' }]);
  expect(sql(first.data, 'select * from scores')).toEqual([]);
});

test.for(['the guest', 'the member'])('when a guest has registered, a sign-out as %s ends both tokens', async (who) => {
  const guest = await sessionOn(server);
  await guest.setName('Somebody');
  const member = await sessionOn(server, { token: guest.token });
  await member.register(`Once ${who}`, 'secret');
  const phone = await sessionOn(server);
  await phone.signIn(`Once ${who}`, 'secret');
  const tokens = [guest.token, member.token, phone.token];
  await (who === 'the guest' ? guest : member).signOut();
  await until(() => !guest.account && !member.account);
  expect(await Promise.all(tokens.map(works))).toEqual([false, false, true]);
});
