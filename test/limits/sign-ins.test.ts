import { expect, test, vi } from 'vitest';
import { webSocket } from '../../bench/stress/wires.js';
import { SignInLimits } from '../../src/lobby/accounts/sign-in-limits.js';
import { Limits } from '../../src/lobby/limits/limits.js';
import { tcpClient } from '../support/clients/text-clients.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { limitedServer, times } from '../support/process/limited-server.js';

const [HOME, STRANGER] = ['198.51.100.1', '203.0.113.1'];
const FAILED = '401 Authentication failed';
const GUESSED = '429 Too many wrong passwords for one account: the limit is 3 a minute. Wait 20 s';

test('guesses at an account are limited, even in a rush, and its owner gets in all the while', async () => {
  const server = await limitedServer({ accountFailuresPerMinute: 3 });
  const signIn = (from: string, password: string, name = 'mario') =>
    server.answer(from, 'POST /api/sessions', { name, password });
  const rush = await Promise.all(Array.from({ length: 8 }, () => signIn(STRANGER, 'guess')));
  expect(rush.sort()).toEqual([...Array(3).fill(FAILED), ...Array(5).fill(GUESSED)]);
  expect(await signIn(STRANGER, 'Its-aMe')).toBe(GUESSED);
  expect(await signIn(STRANGER, 'guess', ' MARIO')).toBe(GUESSED);
  expect(await signIn(STRANGER, 'OkeyDokey', 'luigi')).toBe(201);
  expect(await times(2, () => signIn('203.0.113.2', 'guess'))).toEqual([FAILED, GUESSED]);
  expect(await times(2, () => signIn(HOME, 'Its-aMe'))).toEqual([201, 201]);

  // An owner who mistypes waits a minute at most, however the stranger goes on.
  expect(await signIn(HOME, 'typo')).toBe(FAILED);
  await server.clock.run(60_000);
  expect((await times(4, () => signIn(STRANGER, 'guess'))).at(-1)).toBe(GUESSED);
  expect(await signIn(HOME, 'Its-aMe')).toBe(201);
});

test('all the spellings of a name share one count of guesses', async () => {
  const server = await limitedServer({ accountFailuresPerMinute: 3 });
  const signIn = (name: string, password: string) => server.answer(STRANGER, 'POST /api/sessions', { name, password });
  const spellings = ['Mario', '_MARIO_', 'ｍａｒｉｏ', 'ma\u200brio'];
  expect(await times(4, (i) => signIn(spellings[i], 'Its-aMe'))).toEqual([201, 201, 201, 201]);
  expect(await times(4, (i) => signIn(spellings[i], 'guess'))).toEqual([FAILED, FAILED, FAILED, GUESSED]);
});

test('every command that takes a password counts, on loopback too, and so does a name that nobody has', async () => {
  const server = await limitedServer({ accountFailuresPerMinute: 3 });
  const [tcp, other] = [await tcpClient(server), await tcpClient(server)];
  await tcp.ask('auth mario Its-aMe');
  const lines = ['password guess new', 'unregister guess', 'password guess new', 'unregister Its-aMe'];
  const expected = [...Array(3).fill('err Authentication_failed'), expect.stringContaining('Too_many_wrong_passwords')];
  expect(await times(4, (i) => tcp.ask(lines[i]))).toEqual(expected);
  expect(await times(4, () => other.ask('auth nobody guess'))).toEqual(expected);
});

test('an address has only so many sign-ins, by password or JWT', async () => {
  const server = await limitedServer({ addressSignInsPerMinute: 2 });
  const session = await server.session(STRANGER);
  const message = 'Too many sign-ins from one address: the limit is 2 a minute. Wait 30 s';
  const mario = { name: 'mario', password: 'Its-aMe' };
  expect(await session.outcome('signInWithJwt', { jwt: 'x' })).toMatch(/^no-jwt/);
  expect(await times(2, () => session.outcome('signIn', mario))).toEqual(['ok', `rate-limited: ${message}`]);
  expect(await server.answer(STRANGER, 'POST /api/sessions', mario)).toBe(`429 ${message}`);
  expect(await server.answer(HOME, 'POST /api/sessions', mario)).toBe(201);
  await server.clock.run(30_000);
  expect(await server.answer(STRANGER, 'POST /api/sessions', mario)).toBe(201);
});

test('and so many registrations, of which a taken name is none', async () => {
  const server = await limitedServer({ addressRegistrationsPerHour: 2 });
  const names = ['mario', 'ada', 'ada', 'bob', 'cy'];
  expect(
    await times(5, (i) => server.answer(STRANGER, 'POST /api/accounts', { name: names[i], password: 'x' })),
  ).toEqual([
    '409 Name is taken',
    201,
    '409 Name is taken',
    201,
    '429 Too many registrations from one address: the limit is 2 an hour. Wait 1800 s',
  ]);
});

test('and so many guests, by whatever wire', async () => {
  const server = await limitedServer({ addressGuestsPerHour: 1, limitLoopback: true });
  const message = 'Too many new guests from one address: the limit is 1 an hour. Wait 3600 s';
  expect(await times(2, () => server.answer(undefined, 'POST /api/guests'))).toEqual([201, `429 ${message}`]);
  expect(await (await server.session()).outcome('guest')).toBe(`rate-limited: ${message}`);
  expect(await (await tcpClient(server)).ask('guest')).toBe(`err ${message.replaceAll(' ', '_')}`);
  expect(await (await webSocket(server, '/io-game')).closed).toBe(message);
});

test('only so many passwords wait, and one address cannot take all the room', async () => {
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const signIns = new SignInLimits(new Limits({ maxWaitingPasswords: 12 }, new ManualClock(), log));
  let release: (outcome: string) => void;
  const hashed = new Promise<string>((resolve) => (release = resolve));
  const signIn = (network: string, name: string) =>
    signIns.password({ from: { network } }, name, () => hashed).catch(({ code }) => code);
  const flood = Array.from({ length: 100 }, (_, i) => signIn(STRANGER, `name ${i}`));
  const others = Array.from({ length: 7 }, (_, i) => signIn(`198.51.100.${i}`, 'mario'));
  release('ok');
  expect(await Promise.all(flood)).toEqual([...Array(6).fill('ok'), ...Array(94).fill('busy')]);
  expect(await Promise.all(others)).toEqual([...Array(6).fill('ok'), 'busy']);
  expect(await signIn(STRANGER, 'mario')).toBe('ok');
});
