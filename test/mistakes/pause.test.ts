import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serverWithAdmin } from '../admin/setup.js';
import { add, ledgers, pauseOf, playerOn, playingAgain, throughRestart } from '../fixtures/ledger.js';
import { apiOf } from '../support/clients/api.js';
import { metricsOf } from '../support/clients/metrics.js';
import { textPlayer } from '../support/clients/text-clients.js';
import { scratchFolder, serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { savedCount } from '../support/stored.js';
import { until } from '../support/until.js';

const tickMs = 20;
/** The tick throws once the world has been given something. */
const TYPO = { tickMs, tick: 'if (world.globals.other) world.restok();' };

async function pausedWorld(parts = TYPO, settings = {}) {
  const games = ledgers(parts);
  const { server, admin } = await serverWithAdmin({ games: games.paths, ...settings });
  const player = await playerOn(server);
  await add(player.seat, 2);
  const pause = () => server.send(player.seat.world, 'gift', { amount: 1 }).then(() => pauseOf(player.seat));
  return { games, server, admin, ...player, pause };
}

/** A tick that throws while a file exists, so that the same code can be resumed. */
function flaky() {
  const mark = join(scratchFolder(), 'broken');
  const tick = `if (world.globals.other && existsSync(${JSON.stringify(mark)})) throw new Error('Flaky');`;
  writeFileSync(mark, '');
  return { parts: { tickMs, top: "import { existsSync } from 'node:fs';", tick }, mend: () => rmSync(mark) };
}

test('an input that throws is refused, logged with its line, listed and counted, and the world plays on', async () => {
  const games = ledgers({ trick: 'world.globals.total = 99; world.score(player, 5); world.restok();' });
  const { server, admin } = await serverWithAdmin({ games: games.paths });
  const { seat, session } = await playerOn(server);
  await add(seat);
  for (let i = 0; i < 5; i++)
    expect(await seat.send('trick')).toEqual({ ok: false, reason: 'The game failed: world.restok is not a function' });
  await add(seat);
  expect([seat.state.globals.total, (await session.leaderboard('ledger')).own.played]).toEqual([2, 2]);

  const place = `ledger.ts:${games.lineOf('restok')}:`;
  const listed = async (search = '') => (await admin(`GET /admin/failures?search=${search}`)).body;
  await until(async () => (await listed()).items[0]?.count === 5);
  const [failure] = (await listed('on.trick+%231+RESTOK')).items;
  expect(failure).toMatchObject({
    world: 1,
    state: 'running',
    outcome: 'undone',
    stack: expect.stringContaining(place),
  });
  expect([(await listed('%25')).total, (await listed('2')).total]).toEqual([0, 0]);
  expect(server.log().split(place)).toHaveLength(2);
  expect((await metricsOf(server))['tickwell_undone_steps_total{game="ledger"}']).toBe(5);

  const { token } = (await apiOf(server)('POST /sessions', { name: 'mario', password: 'Its-aMe' })).body;
  const download = (given) =>
    fetch(`${server.url}/api/admin/failures/${failure.id}/replay`, { headers: { Authorization: `Bearer ${given}` } });
  expect((await download(session.token)).status).toBe(403);
  const file = join(scratchFolder(), 'failure.replay');
  writeFileSync(file, new Uint8Array(await (await download(token)).arrayBuffer()));
  expect((await tickwell('replay', file).exited).stderr).toContain(place);
});

test('a tick that throws pauses its world, with everyone seated and told, until a reload mends it', async () => {
  const { games, server, session, seat, statuses, pause } = await pausedWorld();
  const texter = await textPlayer(server);
  await texter.tcp.ask('join 1');
  await texter.tcp.ask('events on');
  const reason = await pause();
  expect(await seat.send('add')).toEqual({ ok: false, reason });
  expect(await session.worlds()).toMatchObject([{ paused: reason, open: false, players: 2 }]);
  expect(await texter.udp.next()).toMatch(/^err The_world_is_paused/);
  expect((await metricsOf(server))['tickwell_paused_worlds{game="ledger"}']).toBe(1);
  const newcomer = await sessionOn(server);
  await expect(newcomer.join(seat.world)).rejects.toThrow(reason);
  const watching = await newcomer.join(seat.world, { spectate: true });
  expect([watching.paused, watching.state.globals.total]).toEqual([reason, 2]);
  const place = `ledger.ts:${games.lineOf('restok')}:`;
  expect((await tickwell('replay', '1', '--data', server.data).exited).stderr).toContain(place);

  games.rewrite({ ...TYPO, step: 2 });
  expect(await server.reload()).toMatchObject({ stillPaused: [1], resumed: [], leftBehind: [] });
  games.rewrite({ tickMs, step: 10 });
  expect(await server.reload()).toMatchObject({ stillPaused: [], resumed: [1] });
  await playingAgain(seat);
  await add(seat);
  expect([seat.state.globals.total, seat.player, statuses]).toEqual([12, 1, []]);
  expect(await texter.tcp.askAll('worlds')).toEqual([
    expect.stringMatching(/^event paused;1;The_world_is_paused/),
    'event resumed;1',
    'world 1;ledger',
  ]);
});

test("a reload that is refused on the admin page names the author's line", async () => {
  const { games, admin } = await pausedWorld({ tickMs });
  games.rewrite({ tickMs, tick: 'world.globals.total = -0.5;' });
  const { message } = (await admin('POST /admin/reloads')).body.error;
  expect(message).toContain(`(${games.paths[0]}:${games.lineOf('-0.5')})`);
});

test('tickwell resume says whether the world plays on', async () => {
  const { parts, mend } = flaky();
  const { server, seat, pause } = await pausedWorld(parts);
  const resume = (...world) => tickwell('resume', ...world, '--data', server.data).exited;
  await expect(server.resume(1)).rejects.toThrow('World 1 (ledger) is not paused');
  await expect(server.resume(7)).rejects.toThrow('World 7 is not kept');
  await pause();
  expect(await resume('1')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('paused again. The game failed: Flaky'),
  });
  mend();
  expect(await resume()).toMatchObject({ code: 0, stdout: 'Worlds resumed: 1\n' });
  await playingAgain(seat);
});

test('an admin can end a paused world, and then it stays ended', async () => {
  const { admin, seat, pause } = await pausedWorld();
  await pause();
  await admin('DELETE /worlds/1');
  expect((await seat.closed).code).toBe('killed');
  expect(await admin('POST /admin/worlds/1/resume')).toMatchObject({ status: 409, code: 'cannot-resume' });
  expect((await admin('GET /admin/failures')).body.items).toMatchObject([{ state: 'ended', outcome: 'paused' }]);
});

test('a world that nobody resumes ends, and can be brought back without harm to what its players saved since', async () => {
  const { parts, mend } = flaky();
  const leave = 'leave(world, player) { world.save(player, { count: world.tables.sums.ownedBy(player)[0].count }); },';
  const { server, admin, session, seat, pause } = await pausedWorld({ ...parts, rules: leave }, { pauseSeconds: 1 });
  const mover = await playerOn(server);
  await pause();
  expect(await seat.closed).toEqual({ code: 'crashed', message: 'The game failed: Flaky' });
  const elsewhere = await mover.session.play('ledger');
  await add(elsewhere, 7);
  await elsewhere.leave();
  expect((await admin('GET /admin/failures')).body.items).toMatchObject([{ state: 'crashed' }]);

  mend();
  expect((await admin('POST /admin/worlds/1/resume')).body).toEqual({ message: 'World 1 is brought back' });
  const back = await session.join(1);
  expect([back.player, back.state.globals.total, back.state.sums.length]).toEqual([1, 2, 1]);
  await add(back);
  expect(savedCount(server.data, mover.session.account.id)).toBe(7);
});

test("a world that onError: 'end' has ended comes back as it was before the step", async () => {
  const games = ledgers({ trick: 'world.globals.total = 99; world.restok();', rules: "onError: 'end'," });
  const server = await serverHere({ games: games.paths });
  const { seat, session } = await playerOn(server);
  await add(seat, 3);
  void seat.send('trick');
  expect((await seat.closed).code).toBe('crashed');
  await server.resume(1);
  expect((await session.join(1)).state.globals.total).toBe(3);
  expect(server.log()).not.toContain('does not replay');
});

test("a resource whose save throws pauses its world, and the new code's save carries it over", async () => {
  const resource = (save) => ({
    tickMs,
    top: `const box = { create: () => [0], save: (value) => { ${save}; return Uint8Array.from(value); }, load: (bytes) => [...bytes] };`,
    rules: 'resources: { box }, durability: { snapshotMs: 200 },',
    tick: 'world.resource(box)[0] ||= world.globals.other * 7; world.globals.starts = world.resource(box)[0];',
  });
  const { games, server, seat, pause } = await pausedWorld(resource('if (value[0]) value.sve()'));
  await pause();
  await expect(server.resume(1)).rejects.toThrow('paused again');
  games.rewrite(resource(''));
  await throughRestart([seat], () => server.reload());
  await playingAgain(seat);
  expect(seat.state.globals).toMatchObject({ total: 2, starts: 7 });
});
