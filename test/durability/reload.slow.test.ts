import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { add, ledgers, operatorOn, playerOn, throughRestart } from '../fixtures/ledger.js';
import { scratchFolder, serverHere, serverProcess, tickwell } from '../support/process/servers.js';
import { editSnapshots, scoresIn, sql } from '../support/stored.js';
import { until } from '../support/until.js';
import { textClient } from './text-client.js';

const ADAPTER = `adapters: { '/feed': { open: (client) => ({ receive() {
  client.send('add');
  client.write(String(client.view().globals.total));
} }) } },`;

test.each([
  ['tickwell reload', undefined],
  ['SIGHUP', 20],
])('%s moves a world to changed code with no connection dropped', async (way, tickMs) => {
  const games = ledgers({ tickMs, rules: ADAPTER });
  const server = await serverProcess(...games.flags);
  const { seat, statuses } = await playerOn(server);
  const text = await textClient(server);
  await text.command('auth mario Its-aMe');
  await text.command('join 1');
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/feed`).on('error', () => {});
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  const viaAdapter = async () => {
    socket.send('add');
    return String((await once(socket, 'message'))[0]);
  };
  expect(await viaAdapter()).toBe('1');
  const schemas = [];
  seat.onSchema((schema) => schemas.push(schema));

  games.rewrite({ tickMs, rules: ADAPTER, step: 10, globals: 'lives: t.int().default(3)' });
  await throughRestart([seat], async () => {
    if (way === 'SIGHUP') return server.child.kill('SIGHUP');
    expect((await tickwell('reload', '--data', server.data).exited).stdout).toContain('Worlds upgraded: 1');
  });
  expect(schemas.map(({ tables }) => Object.keys(tables[0].fields).at(-1))).toEqual(['lives']);
  expect(seat.state.globals).toMatchObject({ starts: 1, total: 1, lives: 3 });
  await add(seat);
  expect(await text.play('x')).toBe('player 2 total 21');
  expect(await viaAdapter()).toBe('31');
  expect(statuses).toEqual([]);
  expect((await tickwell('replay', '1', '--data', server.data).exited).stdout).toContain('state hashes match');
});

test("a game's upgrade carries over what does not fit", async () => {
  const games = ledgers({ globals: 'rank: t.int().default(2)' });
  const server = await serverHere({ games: games.paths });
  const { seat } = await playerOn(server);
  const rules = "upgrade(world, { version, globals }) { world.globals.rank = 'v' + version + ' ' + globals.rank; },";
  games.rewrite({ schema: 'version: 2,', globals: 'rank: t.string()', rules });
  await throughRestart([seat], () => server.reload());
  expect(seat.state.globals.rank).toBe('v1 2');
});

test('code that fails to build, load or upgrade is refused with its error, and the old code plays on', async () => {
  const games = ledgers({ globals: 'rank: t.int()' });
  const server = await serverHere({ games: games.paths, stuckMs: 1500 });
  const { seat, statuses } = await playerOn(server);
  const faults = [
    [{ top: 'const = 1;' }, /ledger\.ts:2:7/],
    [{ top: "throw new Error('No config');" }, /does not load: No config/],
    [{ top: 'process.exit(4);' }, /does not load.*exit code 4/],
    [{ globals: 'rank: t.string()' }, /cannot be upgraded.*rank must be text.*Assign the field in upgrade/],
    [{ rules: "upgrade() { throw new Error('Not yet'); }," }, /cannot be upgraded: Not yet/],
    [{ rules: 'upgrade() { for (;;); },' }, /cannot be upgraded.*ran for too long/],
  ];
  for (const [parts, error] of faults) {
    games.rewrite({ step: 1000, ...parts });
    await expect(server.reload()).rejects.toThrow(error);
    await add(seat);
  }
  expect(seat.state.globals.total).toBe(faults.length);
  expect(statuses).toEqual([]);
  expect(readdirSync(join(server.data, 'bundles'))).toHaveLength(1);
  expect(sql(server.data, 'select hash from bundles')).toHaveLength(1);
  games.rewrite(faults[1][0]);
  const refused = await tickwell('reload', '--data', server.data).exited;
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('ledger.ts:2') });
});

test('games are added and removed, and the worlds of a removed game play on, through a restart too', async () => {
  const games = ledgers({}, { id: 'other' });
  const server = await serverProcess('--games', games.paths[0]);
  const { seat, session } = await playerOn(server);
  const reload = () => tickwell('reload', '--data', server.data, '--games', games.paths[1]).exited;
  expect((await throughRestart([seat], reload)).stdout).toContain('Added: other. Removed: ledger');
  expect((await session.games()).map(({ id }) => id)).toEqual(['other']);
  await expect(playerOn(server)).rejects.toThrow('Unknown game');
  await add((await playerOn(server, 'other')).seat);
  await add(seat);
  await server.stop();
  await throughRestart([seat], () => serverProcess(...server.again, '--games', games.paths[1]));
  await add(seat);
  expect(seat.state.globals.total).toBe(2);
});

test('a world that is starting during a reload gets the new code too', async () => {
  const [asked, gate] = ['asked', 'gate'].map((name) => join(scratchFolder(), name));
  const top = "import { existsSync, writeFileSync } from 'node:fs';";
  const outside = `async load() {
    writeFileSync(${JSON.stringify(asked)}, '');
    while (!existsSync(${JSON.stringify(gate)})) await new Promise((resume) => setTimeout(resume, 10));
    return {};
  },`;
  const games = ledgers({ top, outside, schema: 'level: {},' }, { id: 'other' });
  const server = await serverHere({ games: [games.paths[0]] });
  const operator = await operatorOn(server);
  const starting = playerOn(server);
  await until(() => existsSync(asked));
  games.rewrite({ step: 10 });
  const reloading = server.reload(games.paths);
  await until(async () => (await operator.games()).length === 2);
  writeFileSync(gate, '');
  expect(await reloading).toMatchObject({ upgraded: 1, leftBehind: [] });
  const { seat } = await starting;
  await until(async () => (await seat.send('add')).ok);
  expect(seat.state.globals.total).toBe(10);
});

/** Plays three inputs, none of them in a snapshot, on a server that is then the test's to stop. */
async function played(parts, ...flags) {
  const games = ledgers(parts);
  const server = await serverProcess(...games.flags, ...flags);
  const { seat } = await playerOn(server);
  await add(seat, 3);
  return { games, server, seat, restart: () => throughRestart([seat], () => serverProcess(...server.again)) };
}

test('a restart onto changed code replays the journal with the rules that wrote it, and then upgrades', async () => {
  const { games, server, seat, restart } = await played({});
  await server.stop();
  games.rewrite({ step: 100, globals: 'lives: t.int().default(3)' });
  expect((await restart()).log()).not.toContain('does not replay');
  await add(seat);
  expect(seat.state.globals).toMatchObject({ total: 103, lives: 3 });
});

test.each([
  ['throws', "throw new Error('Not yet');"],
  ['hangs', 'for (;;);'],
])('a world whose upgrade %s at a restart stays on its old code', async (_how, body) => {
  const { games, server, seat, restart } = await played({}, '--stuck-ms', '1500');
  await server.stop();
  games.rewrite({ step: 100, rules: `upgrade() { ${body} },` });
  expect((await restart()).log()).toContain('stays on its old code');
  await add(seat);
  expect(seat.state.globals.total).toBe(4);
});

test('under another V8, a world whose hashes fail resumes from its snapshot and says so', async () => {
  const { server, seat, restart } = await played({ trick: 'world.globals.other = process.pid;' });
  await server.stop('SIGTERM');
  const second = await restart();
  await seat.send('trick');
  await add(seat, 2);
  await second.stop();
  editSnapshots(server.data, 1, (snapshot) => ({ ...snapshot, runtime: { ...snapshot.runtime, v8: '1.2.3' } }));
  expect((await restart()).log()).toMatch(/does not replay.*on V8 1\.2\.3 wrote it.*resumes from its snapshot/);
  expect(seat.state.globals).toMatchObject({ starts: 1, total: 3, other: 0 });
  expect(scoresIn(server.data, 1)).toBe(3);
});

test('rules that are not deterministic lose only the play from the step that differs', async () => {
  const { server, seat, restart } = await played({ trick: 'world.globals.other = Math.random();' });
  await seat.send('trick');
  await add(seat, 2);
  await server.stop();
  expect((await restart()).log()).toMatch(/does not replay at tick 5.*not deterministic.*resumes at tick 4/);
  expect(seat.state.globals).toMatchObject({ starts: 1, total: 3, other: 0 });
  expect(scoresIn(server.data, 1)).toBe(3);
});

test('a reload onto an empty list of games is refused', async () => {
  expect(await tickwell('reload', '--games', ' ', '--data', scratchFolder()).exited).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('It must name at least one game'),
  });
});

test('a level field that an upgrade added has the same value live and after a crash', async () => {
  const withLevel = (fields) => ({
    schema: `level: { ${fields} },`,
    outside: 'load: () => ({}),',
    trick: 'world.globals.other = world.level.walls;',
  });
  const { games, server, seat, restart } = await played(withLevel(''));
  for (const walls of [1, 2]) {
    games.rewrite(withLevel(`walls: t.int().default(${walls})`));
    await throughRestart([seat], () => server.child.kill('SIGHUP'));
  }
  await seat.send('trick');
  const live = seat.state.globals.other;
  await server.stop();
  expect((await restart()).log()).not.toContain('does not replay');
  expect(seat.level.walls).toBe(live);
});

test('a resource that throws as it is disposed of does not cost the world', async () => {
  const top = `const engine = {
    create: () => 0, save: () => new Uint8Array(), load: () => 0, dispose() { throw new Error('Freed twice'); },
  };`;
  const parts = { top, rules: 'resources: { engine },' };
  const games = ledgers(parts);
  const server = await serverProcess(...games.flags);
  const { seat } = await playerOn(server);
  await add(seat);
  games.rewrite({ ...parts, step: 10 });
  await throughRestart([seat], () => tickwell('reload', '--data', server.data).exited);
  await add(seat);
  expect(seat.state.globals.total).toBe(11);
  expect(server.log()).toContain('resources.engine.dispose failed: Error: Freed twice');
  expect(await tickwell('replay', '1', '--data', server.data).exited).toMatchObject({ code: 0 });
});

/** A game whose code reads a file as it loads. `deploy` removes the file, and rewrites the game to do without it. */
async function needingAFile() {
  const file = join(scratchFolder(), 'map.json');
  writeFileSync(file, '{}');
  const run = await played({ top: `import { readFileSync } from 'node:fs'; readFileSync(${JSON.stringify(file)});` });
  function deploy() {
    rmSync(file);
    run.games.rewrite({ step: 100, rules: 'upgrade(world) { world.globals.other++; },' });
  }
  return { ...run, deploy };
}

test.each(['a reload', 'a restart'])('old code that no longer loads does not keep a world from %s', async (how) => {
  const { server, seat, restart, deploy } = await needingAFile();
  deploy();
  if (how === 'a reload') await throughRestart([seat], () => tickwell('reload', '--data', server.data).exited);
  else await server.stop('SIGTERM').then(restart);
  await add(seat);
  expect(seat.state.globals).toMatchObject({ starts: 1, total: 103, other: 1 });
  expect(scoresIn(server.data, 1)).toBe(4);
});

test('after a crash, the steps of code that no longer loads are given up, not run by other rules', async () => {
  const { server, seat, restart, deploy } = await needingAFile();
  await server.stop('SIGTERM');
  const second = await restart();
  await add(seat);
  await second.stop();
  deploy();
  expect((await restart()).log()).toMatch(/no longer loads \(ENOENT.*loses the play since/);
  await add(seat);
  expect(seat.state.globals.total).toBe(103);
  expect(scoresIn(server.data, 1)).toBe(4);
});
