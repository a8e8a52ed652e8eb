import { expect, test } from 'vitest';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { apiOf } from '../support/clients/api.js';
import { gameFile, serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { damage, recordsIn, sql } from '../support/stored.js';
import { until } from '../support/until.js';

async function theatre(games = [RANKED_GAMES]) {
  const server = await serverHere({ games });
  const [player, operator] = [await sessionOn(server), await sessionOn(server)];
  await operator.signIn('mario', 'Its-aMe');
  await server.setRole('mario', 'admin');
  const admin = apiOf(server, operator.token);
  /** Every window from the start on. */
  async function windows(world: number, query = '') {
    const all = [];
    for (let from = 0; from !== undefined; from = all.at(-1).next) {
      const { body, status } = await admin(`GET /replays/${world}/frames?from=${from}&${query}`);
      expect(status).toBe(200);
      all.push(body);
    }
    return all;
  }
  async function finish(seat, input = 'end') {
    seat.send(input);
    await seat.closed;
    return seat.world;
  }
  return { server, player, operator, admin, anyone: apiOf(server), windows, finish };
}

test('a replay shows every tick with its secrets and events, at any speed and from any moment', async () => {
  const { server, player, anyone, windows, finish } = await theatre();
  await player.setName('Ada');
  const seat = await player.play('sprint');
  for (const points of [1, 2, 3]) {
    await until(() => seat.tick > 20 * points);
    await seat.send('score', { points });
  }
  const world = await finish(seat);
  const detail = (await anyone(`GET /replays/${world}`)).body;
  expect(detail).toMatchObject({
    world,
    from: 0,
    reason: 'Time is up',
    schema: { id: 'sprint' },
    options: { rounds: 3 },
  });

  for (const query of ['', 'span=100']) {
    const frames = (await windows(world, query)).flatMap((window) => window.frames);
    expect([...new Set(frames.map(({ tick }) => tick))]).toEqual(
      Array.from({ length: detail.to / 20 + 1 }, (_, i) => i),
    );
    expect(frames.every(({ tick, time, state }) => state.globals.ticks === tick && time === 20 * tick)).toBe(true);
    expect(frames.flatMap(({ events }) => events.map(({ payload }) => payload.points))).toEqual([1, 2, 3]);
    expect(frames.at(-1)).toMatchObject({
      players: [{ player: 1, name: 'Ada' }],
      state: { globals: { secret: 3 }, people: [{ name: 'Ada' }] },
    });
  }
  const fast = (await windows(world, 'step=200')).flatMap((window) => window.frames);
  expect(fast.length).toBeLessThan(detail.to / 20 / 3);
  expect(fast.flatMap(({ events }) => events)).toHaveLength(3);
  const seek = async (from) => (await anyone(`GET /replays/${world}/frames?from=${from}&span=0`)).body.frames[0].time;
  expect([await seek(1010), await seek(90), await seek(50), await seek(1e9)]).toEqual([1000, 80, 40, detail.to]);

  const [first, second] = recordsIn(server.data, world).filter(({ kind }) => kind !== 'steps');
  damage(server.data, world, first.seq + 2);
  expect((await windows(world)).at(-1).frames.at(-1).time).toBe(detail.to);
  expect(second.seq).toBeGreaterThan(first.seq + 2);
});

test('the events before a moment are found in earlier stretches, as far back as the answer says', async () => {
  const { player, anyone, finish } = await theatre();
  const seat = await player.play('sprint');
  await seat.send('score', { points: 1 });
  const scoredAt = seat.time;
  await until(() => seat.time > scoredAt + 2500);
  for (let points = 2; points <= 23; points++) await seat.send('score', { points });
  const world = await finish(seat);
  const before = async (time: number) => (await anyone(`GET /replays/${world}/events?until=${time}`)).body;
  expect(await before(scoredAt + 500)).toEqual({
    events: [{ time: expect.any(Number), name: 'scored', payload: { points: 1 } }],
  });
  const quiet = await before(scoredAt + 2400);
  expect([quiet.events, quiet.since > scoredAt]).toEqual([[], true]);
  expect((await before(1e9)).events.map(({ payload }) => payload.points)).toEqual(
    Array.from({ length: 20 }, (_, i) => i + 4),
  );
});

const quarry = (journal: boolean) =>
  gameFile(`import { defineGame, t } from 'tickwell';
    export default defineGame({
      id: 'quarry', name: 'Quarry', tickMs: 10, seats: { max: 1 }, replays: 'public',
      tables: { stones: t.table({ cut: t.int() }) }, events: { begun: {} },
    }).rules({
      durability: { snapshotMs: 100, journal: ${journal} },
      start(world) { for (let i = 0; i < 1200; i++) world.tables.stones.add({ cut: 0 }); },
      tick(world) {
        world.tables.stones.get(world.tick).cut = 1;
        if (world.tick === 35) world.emit('begun');
        if (world.tick === 80) world.end('Done');
      },
    });`);

test.each([true, false])("a large world's replay is sought through its patches (journal: %s)", async (journal) => {
  const { server, player, anyone, windows } = await theatre([quarry(journal)]);
  const seat = await player.play('quarry');
  await seat.closed;
  expect(recordsIn(server.data, seat.world).filter(({ kind }) => kind !== 'steps').length).toBeLessThan(5);
  const frames = (await windows(seat.world, 'step=50')).flatMap((window) => window.frames);
  expect(new Set(frames.map(({ tick }) => tick)).size).toBeGreaterThan(6);
  for (const { tick, state } of frames) expect(state.stones.filter(({ cut }) => cut)).toHaveLength(tick);
  const get = async (path: string) => (await anyone(`GET /replays/${seat.world}/${path}`)).body;
  const { time } = (await get('frames?from=550&span=0')).frames[0];
  expect(time <= 550 && time >= (journal ? 550 : 450)).toBe(true);
  if (journal) expect((await get('events?until=550')).events).toMatchObject([{ time: 350, name: 'begun' }]);
});

/** Its rules keep every name in the state for good, and put one in the reason of the end. */
const guestBook = () =>
  gameFile(`import { defineGame, t } from 'tickwell';
    const sign = (world, player) => {
      const { name } = world.players.info(player);
      world.globals.book = [...world.globals.book, name];
      world.emit('signed', { line: name.toUpperCase() + ' was here' });
    };
    export default defineGame({
      id: 'book', name: 'Book', tickMs: 20, seats: { max: 3 }, replays: 'public',
      globals: { book: t.list(t.string()) }, inputs: { end: {} }, events: { signed: { line: t.string() } },
    }).rules({
      join: sign,
      renamed: sign,
      on: { end: (world) => world.end(world.globals.book[1] + ' wins') },
      durability: { snapshotMs: 200 },
    });`);

test.for(['as it is played', 'before names were listed'])(
  'no route has any name of a deleted account, in a world stored %s',
  async (when) => {
    const { server, player, anyone, windows, finish } = await theatre([guestBook()]);
    const doomed = await sessionOn(server);
    await Promise.all([player.setName('Ada'), doomed.setName('Wario')]);
    const seat = await player.play('book');
    const other = await doomed.play('book');
    await doomed.register('Waluigi', 'secret');
    await until(() => seat.state.globals.book.length === 3);
    await other.leave();
    const leftAt = seat.time;
    await until(() => seat.time > leftAt + 500);
    const world = await finish(seat);
    const served = async () => ({
      list: (await anyone('GET /replays')).body,
      detail: (await anyone(`GET /replays/${world}`)).body,
      events: (await anyone(`GET /replays/${world}/events?until=${leftAt}`)).body.events,
      frames: (await windows(world)).flatMap(({ frames }) => frames),
    });
    const before = await served();
    expect(before.list).toMatchObject([{ reason: 'Wario wins', players: [player.account, doomed.account] }]);

    await doomed.deleteAccount('secret');
    if (when === 'before names were listed')
      for (const statement of ['delete from player_names', 'update worlds set names_listed = 0'])
        sql(server.data, statement);
    const after = await served();
    expect(JSON.stringify(after)).not.toMatch(/wario|waluigi/i);
    expect(after.list).toMatchObject([{ reason: 'Deleted player wins', players: [player.account] }]);
    expect(after.events.at(-1).payload.line).toBe('Deleted player was here');
    expect(after.frames.at(-1).state.globals.book).toEqual(['Ada', 'Deleted player', 'Deleted player']);
    expect(after.frames.map(({ tick }) => tick)).toEqual(before.frames.map(({ tick }) => tick));
  },
);

test('others than admins may watch only ended, public worlds of a game that allows it', async () => {
  const { server, player, admin, anyone, finish } = await theatre();
  const open = await finish(await player.play('sprint'));
  const closed = await finish(await player.play('duel'));
  const seat = await player.play('sprint', { private: true });
  const hidden = await finish(seat);
  const running = (await player.play('sprint')).world;
  const listed = async (api, query = '') => (await api(`GET /replays${query}`)).body.map(({ world }) => world);
  expect([await listed(anyone), await listed(anyone, '?game=duel')]).toEqual([[open], []]);
  expect([await listed(anyone, '?minMs=600000'), await listed(admin, '?minMs=600000')]).toEqual([[], [running]]);
  expect(await listed(admin)).toEqual([running, hidden, closed, open]);
  expect(await listed(admin, `?game=sprint&before=${running}&limit=1`)).toEqual([hidden]);
  for (const path of ['?', '/frames?', '/events?until=0&']) {
    const statuses = (api, query = '') =>
      Promise.all(
        [open, closed, hidden, running, 99].map(async (id) => (await api(`GET /replays/${id}${path}${query}`)).status),
      );
    expect(await statuses(apiOf(server, player.token))).toEqual([200, 403, 404, 403, 404]);
    expect(await statuses(anyone, `invite=${seat.invite}`)).toEqual([200, 403, 200, 403, 404]);
    expect(await statuses(admin)).toEqual([200, 200, 200, 200, 404]);
  }
});

test('a world without ticks is replayed without the step that threw', async () => {
  const { player, windows, finish } = await theatre();
  const seat = await player.play('duel');
  for (const points of [1, 2]) await seat.send('score', { points });
  await seat.send('throw');
  const frames = (await windows(await finish(seat))).flatMap((window) => window.frames);
  expect(frames.flatMap(({ events }) => events)).toEqual(
    [1, 2].map((points) => ({ name: 'scored', payload: { points } })),
  );
  expect(frames.at(-1).state.globals.secret).toBe(2);
});

test('a window of a large world is cut short, and a replay that hangs leaves live worlds alone', async () => {
  const heavy = gameFile(`import { defineGame, t } from 'tickwell';
    let started = false;
    export default defineGame({
      id: 'heavy', name: 'Heavy', tickMs: 20, seats: { max: 1 }, options: { hangs: t.boolean().default(false) },
      globals: { lump: t.string(1e6).visibleTo('nobody') }, inputs: { end: {} },
    }).rules({
      start: (world) => { world.globals.lump = 'x'.repeat(1e6); },
      join(world) { while (world.options.hangs && !started); },
      outside: { admit() { started = true; return {}; } },
      on: { end: (world) => world.end() },
    });`);
  const { server, player, admin, finish } = await theatre([heavy]);
  const seat = await player.play('heavy');
  await until(() => seat.tick > 10);
  const { frames, next } = (await admin(`GET /replays/${await finish(seat)}/frames`)).body;
  expect([frames.length, next]).toEqual([5, 80]);

  const live = await player.play('heavy', { options: { hangs: true } });
  expect(await admin(`GET /replays/${live.world}`)).toMatchObject({ status: 500, code: 'game-failed' });
  expect([live.status, server.log().includes('A host with')]).toEqual(['playing', false]);
  expect((await admin(`GET /replays/${seat.world}`)).status).toBe(200);
});

test('tickwell users role makes an admin of an account, and of its live sessions', async () => {
  const { server, player } = await theatre();
  await player.register('Rosalina', 'secret');
  const role = (...args) => tickwell('users', 'role', ...args, '--data', server.data).exited;
  expect(await role('rosalina', 'admin')).toMatchObject({ code: 0, stdout: 'Rosalina is now an admin\n' });
  await until(() => player.account.admin);
  await server.setRole('Rosalina', 'player');
  await until(() => !player.account.admin);
  expect(await role('nobody', 'admin')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No account is named'),
  });
});
