import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { packReplay, unpackReplay } from '../../src/server/bundling/replay-file.js';
import { encodeStored } from '../../src/world/journal/records.js';
import { add, ledgers, playerOn } from '../fixtures/ledger.js';
import { scratchFolder, serverHere, tickwell } from '../support/process/servers.js';
import { damage } from '../support/stored.js';
import { until } from '../support/until.js';

/** Plays a world and stops its server. Without `tickMs`, the join is tick 1 and each input one more. */
async function recorded(parts, play) {
  const games = ledgers(parts);
  const server = await serverHere({ games: games.paths });
  const { seat } = await playerOn(server);
  await play(seat);
  await server.close();
  return { games, server, replay: (...args) => tickwell('replay', ...args, '--data', server.data).exited };
}

test('a world is exported to one file, which replays without the data folder or the source', async () => {
  const { games, server, replay } = await recorded({}, (seat) => add(seat, 5));
  expect((await replay()).stdout).toBe('1  ledger  running\n');
  const file = join(scratchFolder(), 'world.replay');
  expect((await replay('1', '--out', file)).code).toBe(0);
  expect((await replay('2')).stderr).toContain('World 2 is not kept');
  for (const path of [server.data, ...games.paths]) rmSync(path, { recursive: true });
  expect((await replay(file)).stdout).toMatch(/ticks 0 to 6 replayed, and all \d+ state hashes match/);
  expect(JSON.parse((await replay(file, '--tick', '3')).stdout)).toMatchObject({ tick: 3, globals: { total: 2 } });
  expect(await replay(file, '--tick', '7')).toMatchObject({ code: 1, stderr: expect.stringContaining('after tick 6') });
});

test('--tick gives the state that a client saw at that tick', async () => {
  const seen = new Map();
  const { replay } = await recorded({ tickMs: 10, rules: 'durability: { snapshotMs: 50 },' }, (seat) => {
    seat.onFrame(() => seen.set(seat.tick, seat.state.globals.dice));
    return until(() => seen.size > 30);
  });
  const [tick, dice] = [...seen][25];
  expect(JSON.parse((await replay('1', '--tick', String(tick))).stdout)).toMatchObject({ tick, globals: { dice } });
});

const THROW = "if (world.globals.total === 2) throw new Error('Oops');";
const viewing = `view(world) {\n${THROW}\nreturn { around: { x: 0, y: 0 }, width: 9, height: 9 }; },`;
const saving = `const box = { create: (world) => world, load: (_, world) => world, save(world) {\n${THROW}\nreturn new Uint8Array(); } };`;

test.each([
  ['an input', { trick: THROW }],
  ['a tick', { tickMs: 10, tick: THROW }],
  ['a view', { schema: 'space: { width: 99, height: 99 },', rules: viewing }],
  ['a resource', { tickMs: 10, top: saving, rules: 'resources: { box }, durability: { snapshotMs: 50 },' }],
])("an exception in %s that ends a world is reproduced with the author's file and line", async (_where, parts) => {
  const ending = { ...parts, rules: `onError: 'end', ${parts.rules ?? ''}` };
  const { games, server, replay } = await recorded(ending, async (seat) => {
    for (const input of ['add', 'add', 'trick']) await seat.send(input);
    await seat.closed;
  });
  const place = `${games.paths[0]}:${games.lineOf('Oops')}:`;
  expect(server.log()).toContain(place);
  const { code, stderr } = await replay('1');
  expect(code).toBe(1);
  expect(stderr).toMatch(/threw at tick \d+\n\s+Error: Oops/);
  expect(stderr).toContain(place);
});

test.each(['Math.random()', 'Date.now()', 'new Date().getTime()', 'performance.now()', '++calls'])(
  'rules that use %s are caught, with the tick and the field',
  async (source) => {
    const { replay } = await recorded(
      { top: 'let calls = 0;', trick: `world.globals.other = ${source};` },
      async (seat) => {
        await add(seat, 2);
        await seat.send('trick');
      },
    );
    const { code, stderr } = await replay('1');
    expect(code).toBe(1);
    expect(stderr).toMatch(/not deterministic. Two runs differ first at tick 4: \S+\.other is/);
  },
);

test("a game's own log stays out of the JSON, and its own timer does not keep a replay from ending", async () => {
  const parts = { top: 'setInterval(() => {}, 1000);', trick: "console.log('A trick');" };
  const { replay } = await recorded(parts, (seat) => seat.send('trick'));
  const { code, stdout, stderr } = await replay('1', '--state');
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ tick: 2 });
  expect(stderr.match(/A trick/g)).toHaveLength(1);
});

test('a replay of snapshots alone does not claim to have checked them', async () => {
  const { replay } = await recorded({ rules: 'durability: { journal: false },' }, (seat) => add(seat, 2));
  expect((await replay('1')).stdout).toMatch(/ticks 0 to 3 are kept as snapshots alone .* nothing is checked/);
});

test('a flag that cannot be obeyed is refused', async () => {
  const { replay } = await recorded({}, (seat) => add(seat));
  expect(await replay('--tick', '1')).toMatchObject({ code: 1, stderr: expect.stringContaining("Give a world's id") });
  expect(await replay('1', '--out', scratchFolder())).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Cannot write the replay to'),
  });
});

test('a replay says when records are damaged', async () => {
  const { server, replay } = await recorded({}, (seat) => add(seat, 5));
  damage(server.data, 1, 5);
  expect((await replay('1')).stderr).toMatch(/records after tick \d are damaged or missing/);
});

test('a damaged replay file is refused with a reason', async () => {
  const { replay } = await recorded({}, (seat) => add(seat, 2));
  const file = join(scratchFolder(), 'world.replay');
  await replay('1', '--out', file);
  const good = readFileSync(file);
  const content = unpackReplay(good, file);
  const other = content.records.map((record, i) => (i === 2 ? { ...record, bundle: 'abc' } : record));
  const cases = [
    [new Uint8Array(), 'is damaged'],
    [good.subarray(0, good.length >> 1), 'is damaged'],
    [good.map((byte, i) => (i === 500 ? ~byte : byte)), 'is damaged'],
    [packReplay({ ...content, bundles: {} }), 'is damaged'],
    [packReplay({ ...content, records: [] }), 'no snapshot'],
    [packReplay({ ...content, records: other, bundles: { ...content.bundles, abc: '' } }), 'other rules wrote'],
    [gzipSync(encodeStored({ tickwellReplay: 2 })), 'newer Tickwell'],
  ];
  for (const [bytes, error] of cases) {
    writeFileSync(file, bytes);
    expect(await replay(file)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(error) });
  }
});
