import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ledgers, playerOn, throughRestart } from '../fixtures/ledger.js';
import { gameFile, scratchFolder, serverHere, serverProcess, sessionOn, tickwell } from '../support/process/servers.js';
import { sql } from '../support/stored.js';
import { until } from '../support/until.js';
import { textClient } from './text-client.js';

/** A file that game code writes a line to whenever it reaches the outside, and a gate that holds services back. */
function outsideWorld() {
  const [diary, gate] = ['diary', 'gate'].map((name) => join(scratchFolder(), name));
  writeFileSync(diary, '');
  return {
    top: `import { appendFileSync, existsSync } from 'node:fs';
      const note = (line) => appendFileSync(${JSON.stringify(diary)}, line + '\\n');
      const gate = async (signal) => {
        while (!existsSync(${JSON.stringify(gate)}) && !signal.aborted) await new Promise((go) => setTimeout(go, 10));
      };`,
    notes: () => readFileSync(diary, 'utf8').split('\n').slice(0, -1),
    open: () => writeFileSync(gate, ''),
  };
}

const paying = (top: string, { request = '', after = '' } = {}) => ({
  top,
  schema: `services: { pay: { request: { sum: t.int(), ${request} }, result: { paid: t.int() } } },`,
  trick: `world.call('pay', { sum: 5 }); ${after}`,
  rules: 'onResult: { pay(world, outcome) { world.globals.other += outcome.ok ? outcome.result.paid : -1; } },',
  outside: `services: { async pay({ sum }, { idempotencyKey, signal }) {
    note(idempotencyKey);
    await gate(signal);
    return { paid: sum };
  } },`,
});

const lastState = async (data: string) =>
  JSON.parse((await tickwell('replay', '1', '--state', '--data', data).exited).stdout);

test('admit and load run once, and neither a recovery nor a replay runs them again', async () => {
  const { top, notes } = outsideWorld();
  const file = gameFile(`import { defineGame, t } from 'tickwell'; ${top}
    export default defineGame({
      id: 'club', name: 'Club', seats: { max: 2 }, globals: { sum: t.number() },
      level: { size: t.number() }, profile: { luck: t.number() },
    }).rules({
      join(world, player, { luck }) { world.globals.sum = luck + world.level.size; },
      outside: {
        async load() { note('load'); return { size: Math.random() }; },
        async admit({ request }) { note('admit'); return request === 'ticket' ? { luck: Math.random() } : { reject: 'No ticket' }; },
      },
    });`);
  const server = await serverProcess('--games', file);
  const seat = await (await sessionOn(server)).play('club', { request: 'ticket' });
  await expect((await sessionOn(server)).play('club')).rejects.toThrow('No ticket');
  const before = structuredClone([seat.level, seat.state.globals.sum]);
  await server.stop();
  await throughRestart([seat], () => serverProcess(...server.again));
  expect([seat.level, seat.state.globals.sum]).toEqual(before);
  expect((await lastState(server.data)).globals.sum).toBe(before[1]);
  expect(notes()).toEqual(['load', 'admit', 'admit']);
});

test('a call keeps its key through a crash and an upgrade, takes effect once, and is never replayed', async () => {
  const { top, notes, open } = outsideWorld();
  const games = ledgers(paying(top));
  const first = await serverProcess(...games.flags);
  const { seat } = await playerOn(first);
  await seat.send('trick');
  await until(() => notes().length);
  await first.stop();
  const second = await throughRestart([seat], () => serverProcess(...first.again));
  await until(() => notes().length >= 2);
  games.rewrite(paying(top, { request: "coin: t.string().default('gold')" }));
  await throughRestart([seat], () => second.child.kill('SIGHUP'));
  await until(() => notes().length >= 3);
  open();
  await until(() => seat.state.globals.other);
  expect(new Set(notes()).size).toBe(1);
  await seat.send('trick');
  await until(() => seat.state.globals.other === 10);
  const made = notes();
  expect(new Set(made).size).toBe(2);

  await second.stop();
  await throughRestart([seat], () => serverProcess(...first.again));
  expect((await lastState(first.data)).globals.other).toBe(10);
  expect(notes()).toEqual(made);
});

test.each([undefined, 20])('a call made as the world ends is made, through a crash too (tickMs %s)', async (tickMs) => {
  const { top, notes, open } = outsideWorld();
  const server = await serverProcess(...ledgers({ tickMs, ...paying(top, { after: "world.end('Paid up');" }) }).flags);
  const { seat } = await playerOn(server);
  await seat.send('trick');
  await until(() => notes().length);
  await server.stop();
  open();
  await serverProcess(...server.again);
  await until(() => sql(server.data, 'select end_reason from worlds')[0].end_reason === 'Paid up');
  expect(notes().length).toBeGreaterThan(1);
  expect(new Set(notes()).size).toBe(1);
});

test('tickwell send is stored before it answers, and reports what the rules reject', async () => {
  const server = await serverProcess(...ledgers({ tickMs: 20 }).flags);
  const { seat } = await playerOn(server);
  const send = (...args) => tickwell('send', ...args, '--data', server.data).exited;
  const refusals = [
    [['1', 'gift', '{"amount": -1}'], 'No debts'],
    [['1', 'gift', '{"amount": "x"}'], 'gift.amount must be a whole number'],
    [['1', 'add'], 'no server input "add"'],
    [['9', 'gift'], 'Unknown world id 9'],
  ];
  for (const [args, error] of refusals)
    expect(await send(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(error) });
  expect(() => seat.send('gift', { amount: 1 })).toThrow();
  expect(await send('1', 'gift', '{"amount": 7}')).toMatchObject({ code: 0, stdout: 'World 1 has taken gift\n' });
  await server.stop();
  expect((await send('1', 'gift')).stderr).toContain('No server is running');
  expect((await lastState(server.data)).globals.other).toBe(7);
});

test('a resource is saved, loaded and disposed through a crash, a reload and a replay', async () => {
  const { top, notes } = outsideWorld();
  const parts = {
    top: `${top} const counter = {
      create: () => ({ n: 0 }), save: ({ n }) => Uint8Array.of(n), load: ([n]) => ({ n }), dispose: () => note('dispose'),
    };`,
    trick: 'world.globals.other = ++world.resource(counter).n;',
    rules: 'resources: { counter },',
  };
  const games = ledgers(parts);
  const first = await serverProcess(...games.flags);
  const { seat } = await playerOn(first);
  await seat.send('trick');
  games.rewrite({ ...parts, step: 2 });
  await throughRestart([seat], () => first.child.kill('SIGHUP'));
  expect(notes()).toContain('dispose');
  await seat.send('trick');
  await first.stop();
  await throughRestart([seat], () => serverProcess(...first.again));
  await seat.send('trick');
  expect(seat.state.globals.other).toBe(3);
  expect((await lastState(first.data)).globals.other).toBe(3);
});

test('a turn-based game without a journal of steps loses nothing that was seen', async () => {
  const games = ledgers({ trick: 'world.globals.other = Math.random();', rules: 'durability: { journal: false },' });
  const server = await serverProcess(...games.flags);
  const { seat } = await playerOn(server);
  await seat.send('trick');
  const seen = { ...seat.state.globals };
  await server.stop();
  expect((await throughRestart([seat], () => serverProcess(...server.again))).log()).not.toContain('does not replay');
  expect(seat.state.globals).toEqual(seen);
  expect((await lastState(server.data)).globals.other).toBe(seen.other);
});

test('a practice world leaves no record', async () => {
  const server = await serverHere({ games: ledgers({}).paths });
  expect(await (await textClient(server)).play('x')).toBe('player 1 total 1');
  for (const table of ['worlds', 'journal', 'scores', 'saved'])
    expect(sql(server.data, `select * from ${table}`)).toEqual([]);
});

test.each([
  ['admit', 'The game could not check your admission'],
  ['load', 'No route to db'],
])('an exception in %s is logged with its line', async (part, told) => {
  const schema = part === 'load' ? 'level: { size: t.int() },' : '';
  const games = ledgers({ schema, outside: `async ${part}() { throw new Error('No route to db'); },` });
  const server = await serverHere({ games: games.paths });
  await expect(playerOn(server)).rejects.toThrow(`Join refused: ${told}`);
  expect(server.log()).toMatch(/A game failed: .*\nError: No route to db/);
  expect(server.log()).toContain(`ledger.ts:${games.lineOf('No route')}:`);
});
