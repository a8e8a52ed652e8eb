import { expect, test } from 'vitest';
import { READING_MS, READINGS_TO_TURN, SIGN_NAMES } from '../../src/lobby/limits/overload.js';
import type { PooledHost } from '../../src/supervisor/hosts/host-pool.js';
import { boundClient } from '../support/clients/text-clients.js';
import { limitedServer, times } from '../support/process/limited-server.js';
import { gameFile, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const PASSWORDS = { mario: 'Its-aMe', luigi: 'OkeyDokey' };
const RPS = { game: 'rps' };

async function member(server, name: keyof typeof PASSWORDS, from?: string) {
  const session = await server.session(from);
  await session.ask('signIn', { name, password: PASSWORDS[name] });
  return session;
}

async function guest(server, from?: string) {
  const session = await server.session(from);
  return Object.assign(session, await session.ask('guest'));
}

test('an account owns only so many worlds, even in a rush, and all accounts together too', async () => {
  const server = await limitedServer({ accountWorlds: 2, maxOwnedWorlds: 3 });
  const sessions = await times(4, () => member(server, 'mario'));
  const refusal = 'too-many: Too many worlds of one account: the limit is 2';
  const rush = await Promise.all(sessions.map((session) => session.outcome('run', RPS)));
  expect(rush.sort()).toEqual(['ok', 'ok', refusal, refusal]);
  const [mario] = sessions;
  expect(await mario.outcome('play', { ...RPS, private: true })).toBe(refusal);
  expect(await mario.outcome('play', { game: 'arena' })).toBe('ok');

  const luigi = await member(server, 'luigi');
  const full = 'busy: Too many worlds of all accounts: the limit is 3';
  expect(await times(2, () => luigi.outcome('run', RPS))).toEqual(['ok', full]);
  await mario.ask('kill', { world: 1 });
  expect(await mario.outcome('run', RPS)).toBe('ok');
  await server.setRole('mario', 'admin');
  expect(await mario.outcome('run', RPS)).toBe('ok');
});

test('an address starts and joins only so many', async () => {
  const server = await limitedServer({ addressWorldsPerHour: 1, addressJoinsPerMinute: 2 });
  const mario = await member(server, 'mario', '203.0.113.1');
  expect(await times(2, () => mario.outcome('run', { game: 'arena' }))).toEqual([
    'ok',
    expect.stringMatching(/^rate-limited: Too many worlds run or made private from one address/),
  ]);
  expect(await mario.outcome('join', { world: 1, spectate: true })).toBe('ok');
  expect(await times(2, () => mario.outcome('play', RPS))).toEqual([
    'ok',
    'rate-limited: Too many joins from one address: the limit is 2 a minute. Wait 30 s',
  ]);
});

test('an input that would give a world more rows than the operator allows is refused, and told why', async () => {
  const game = gameFile(`
    import { defineGame, t } from 'tickwell';
    const heap = defineGame({
      id: 'heap', name: 'Heap', description: '', seats: { max: 1 },
      tables: { things: t.table({ size: t.int() }) }, inputs: { add: {} },
    });
    export default heap.rules({ on: { add: (world) => void world.tables.things.add({ size: 1 }) } });`);
  const server = await limitedServer({ games: [game], maxRows: 3 });
  const seat = await (await sessionOn(server)).play('heap');
  expect(await times(3, () => seat.send('add'))).toEqual(Array(3).fill({ ok: true }));
  const reason = 'The game failed: Too many rows in one world: the limit is 3';
  expect(await seat.send('add')).toEqual({ ok: false, reason });
  expect([seat.status, seat.state.things.length]).toEqual(['playing', 3]);
});

async function loadedServer(settings = {}) {
  const calm = Object.fromEntries(SIGN_NAMES.map((name) => [name, 0]));
  let readings = (_host) => calm;
  const server = await limitedServer({ shedLoad: true, hosts: 1, ...settings }, (host) => readings(host));
  const read = (given: object, count = READINGS_TO_TURN) => {
    readings = (host) => ({ ...calm, ...(typeof given === 'function' ? given(host) : given) });
    return server.clock.run(count * READING_MS);
  };
  return { server, read, ready: async () => (await fetch(`${server.url}/readyz`)).text() };
}

test('under overload new worlds and players are refused, and those who have a seat, and admins, get in', async () => {
  const { server, read } = await loadedServer({ games: ['rps', 'arena', 'rps-duel'] });
  const [mario, luigi] = [await member(server, 'mario'), await member(server, 'luigi')];
  await server.setRole('luigi', 'admin');
  await mario.ask('run', { game: 'arena' });
  const [dropped, awaited, newcomer] = await times(3, () => guest(server));
  await dropped.ask('join', { world: 1 });
  dropped.socket.terminate();
  await until(() => server.log().includes('disconnected'));
  expect(await server.answer(undefined, 'POST /api/play', { game: 'arena' }, awaited.token)).toBe(200);

  await read({ overloadBusyPercent: 90 });
  const message = 'The server is overloaded: a host is too busy. Try again later';
  const refused = [
    mario.outcome('run', RPS),
    newcomer.outcome('join', { world: 1 }),
    newcomer.outcome('join', { world: 1, spectate: true }),
    newcomer.outcome('play', { game: 'arena' }),
    newcomer.outcome('play', { ...RPS, private: true }),
    newcomer.outcome('queue', { game: 'rps-duel' }),
  ];
  expect(await Promise.all(refused)).toEqual(Array(6).fill(`busy: ${message}`));
  expect(await server.answer(undefined, 'POST /api/play', RPS, newcomer.token)).toBe(`503 ${message}`);
  expect(await (await boundClient(server)).udp.ask('r')).toBe(`err ${message.replaceAll(' ', '_')}\n`);
  expect(await server.refusals()).toEqual({ overload: 8 });

  const back = await server.session(undefined, dropped.token);
  expect(await back.outcome('join', { world: 1, resume: true })).toBe('ok');
  expect(await back.outcome('play', { game: 'arena' })).toBe('ok');
  expect(await awaited.outcome('join', { world: 1 })).toBe('ok');
  expect([await luigi.outcome('run', RPS), await luigi.outcome('join', { world: 1 })]).toEqual(['ok', 'ok']);
  expect(await newcomer.outcome('worlds')).toBe('ok');

  await read({});
  expect(await newcomer.outcome('join', { world: 1 })).toBe('ok');
});

test('only the host of a heavy world refuses, and new worlds and quick play go to the other', async () => {
  const { server, read, ready } = await loadedServer({ hosts: 2 });
  const mario = await member(server, 'mario');
  const [player, ...newcomers] = await times(4, () => guest(server));
  await player.ask('play', { game: 'arena' });
  const hosts = new Set<PooledHost>();
  await read((host) => {
    if (host) hosts.add(host);
    return { overloadBusyPercent: host?.worlds.has(1) ? 90 : 0 };
  });
  expect(await ready()).toBe('ok\n');
  const refusal = 'busy: The server is overloaded: a host is too busy. Try again later';
  expect(await newcomers[0].outcome('join', { world: 1 })).toBe(refusal);
  for (const session of [player, ...newcomers]) await session.ask('play', { game: 'arena' });
  await times(3, () => mario.ask('run', RPS));
  const worlds = await mario.ask('worlds');
  expect(worlds.map(({ players }) => players)).toEqual([1, 3, 0, 0, 0]);
  expect([...hosts][0].worlds.size).toBe(1);

  await read({ overloadLateMs: 50 });
  expect(await ready()).toMatch(/^The server is overloaded: /);
  expect(await mario.outcome('run', RPS)).toMatch(/^busy: /);
  await read({});
  expect(await mario.outcome('join', { world: 1 })).toBe('ok');
});

test('each sign begins an overload when it lasts, which ends only well below the threshold', async () => {
  const { server, read, ready } = await loadedServer();
  const thresholds = { overloadBusyPercent: 85, overloadLateMs: 40, overloadLoopMs: 40, overloadStoreMs: 2000 };
  for (const [sign, threshold] of Object.entries(thresholds)) {
    await read({ [sign]: 2 * threshold }, READINGS_TO_TURN - 1);
    await read({ [sign]: threshold });
    expect(await ready()).toBe('ok\n');
    await read({ [sign]: threshold + 1 });
    await read({ [sign]: threshold - 1 });
    expect(await ready()).toMatch(/^The server is overloaded: /);
    await read({ [sign]: 0.8 * threshold });
    expect(await ready()).toBe('ok\n');
  }
  expect(server.log()).toContain('its store is behind (2001 milliseconds');
});

test.for([{ shedLoad: false }, { overloadLateMs: 0 }])('with %o, late ticks refuse nobody', async (settings) => {
  const { server, read } = await loadedServer(settings);
  await read({ overloadLateMs: 1000 });
  expect(await (await guest(server)).outcome('play', RPS)).toBe('ok');
});
