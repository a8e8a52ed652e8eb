import { expect, test, vi } from 'vitest';
import { hashToken } from '../../src/lobby/accounts/accounts.js';
import { rankedGame } from '../fixtures/ranked-games/ranked-game.js';
import { simulated } from '../support/in-memory/simulated.js';

const ban = (id: number) => ({
  target: `account ${id}`,
  account: { id, name: 'Guest' },
  reason: 'Cheating',
  by: 'an admin',
  since: 0,
});

test('changes are published as JSON without tokens, and one that is heard is applied and not passed on', async () => {
  const publish = vi.fn();
  const { services, play, connect, settled, clock } = await simulated(rankedGame('duel'), 1, {}, publish);
  const [first, second] = [await play({}, 'websocket'), await play({}, 'websocket')];
  const { token, account } = first.session;
  await settled(first.session.setName('Ada'));
  await settled(first.session.mute(second.session.account.id));
  await settled(first.session.signOut());
  const notices = publish.mock.calls.flat();
  expect(JSON.parse(JSON.stringify(notices))).toEqual([
    { type: 'changed', account: { ...account, name: 'Ada' } },
    { type: 'muted', account: account.id, other: second.session.account.id, muted: true },
    {
      type: 'dismissed',
      account: account.id,
      signIn: { session: expect.any(String), tokenHash: hashToken(token) },
      others: false,
    },
  ]);

  const tab = await connect({}, 'websocket', second.session.token);
  const { id } = second.session.account;
  const signIn = { session: 'elsewhere', tokenHash: hashToken(second.session.token) };
  services.accountSessions.hear({ type: 'dismissed', account: id, signIn, others: true });
  await clock.run(100);
  expect(tab.session.account.id).toBe(id);
  services.accountSessions.hear({ type: 'dismissed', account: id, signIn, others: false });
  expect(await settled(second.seat.closed)).toMatchObject({ code: 'signed-out' });
  await clock.run(100);
  expect([tab.session.account, publish.mock.calls.length]).toEqual([undefined, 3]);
});

test('a player who is banned while away is told so on coming back', async () => {
  const { services, play, settled } = await simulated(rankedGame('duel'));
  const { session, seat, wire } = await play({}, 'websocket');
  wire.breakSocket();
  services.accountSessions.hear({ type: 'banned', ban: ban(session.account.id) });
  expect(await settled(seat.closed)).toMatchObject({ code: 'banned', message: 'You are banned: Cheating' });
  expect(session.status).toBe('closed');
});

test('the commands of a session that was kicked fail with the reason, though it had no seat', async () => {
  const { services, connect, settled, clock } = await simulated(rankedGame('duel'));
  const { session } = await connect({}, 'websocket');
  const [{ id }] = services.sessions;
  services.accountSessions.hear({ type: 'kicked', session: id, reason: 'Idle' });
  await clock.run(100);
  expect(await settled(session.games().catch((error) => error))).toMatchObject({
    code: 'disconnected',
    message: 'An admin has removed you: Idle',
  });
});

test('reading the stored bans makes up for notices that never came', async () => {
  const { services, play, settled, store } = await simulated(rankedGame('duel'));
  const { session, seat } = await play();
  const { id } = session.account;
  const stored = { target: `account ${id}`, account_id: id, reason: 'Spam', banned_by: '', created_at: 1 };
  expect(await store.query('ban', { ...stored, ends_at: null }, 1)).toBe(true);
  expect(await store.query('ban', { ...stored, target: '192.0.2.1', ends_at: null }, 1)).toBe(false);
  await services.accountSessions.readBans();
  expect(await settled(seat.closed)).toEqual({ code: 'banned', message: 'You are banned: Spam' });
  await store.query('unban', stored.target);
  await services.accountSessions.readBans();
  expect(services.bans.all()).toEqual([]);
});
