import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { RunTotals } from '../../src/cli/bots/measures.js';
import { gameFile, serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

const ownGame = (rules: string, seats = '{ max: 10 }') =>
  gameFile(`import { defineGame, t } from 'tickwell';
export default defineGame({ id: 'own', name: 'Own', tickMs: 20, seats: ${seats},
  globals: { pokes: t.int() }, inputs: { poke: {} }, events: { poked: {} } }).rules({ on: { poke() {} },
${rules} });`);

/** Runs bots with no end of their own, and interrupts them once their progress matches. */
async function interruptedAt(progress: RegExp, ...args: string[]) {
  const run = tickwell('bots', ...args, '--seconds', '600');
  await until(() => progress.test(run.log()) || run.child.exitCode !== null);
  return run.stop('SIGINT');
}

async function reportOf(...args: string[]) {
  const { code, stdout, stderr } = await tickwell('bots', ...args, '--json').exited;
  return { code, stderr, report: JSON.parse(stdout) };
}

test.each(['ws', 'udp'])('bots play arena over %s, are measured, and leave', async (link) => {
  const server = await serverHere({ games: ['arena'] });
  const { code, report } = await reportOf(
    'arena',
    '--url',
    server.url,
    '--count',
    '5',
    '--seconds',
    '3',
    '--link',
    link,
  );
  expect(report).toMatchObject({ link, bots: { asked: 5, played: 5, failed: 0 }, worlds: 1, errors: [] });
  expect(report).toMatchObject({ interrupted: false, inputLatencyMs: null, frames: { tickRate: 25 } });
  expect(code).toBe(0);
  for (const { count, p50, p90, p99, max } of [report.controlLatencyMs, report.frameGapMs]) {
    expect(count).toBeGreaterThan(0);
    expect([p50, p90, p99, max]).toEqual([p50, p90, p99, max].sort((a, b) => a - b));
  }
  expect(Math.min(report.bytes.received, report.bytes.sent, report.frames.perBotPerSecond)).toBeGreaterThan(0);
  const session = await sessionOn(server);
  await until(async () => (await session.worlds()).length === 0);
});

test('latency includes the delay of the network', async () => {
  const server = await serverHere({ games: ['arena'], lag: 200 });
  const { stdout } = await interruptedAt(/p99/, 'arena', '--url', server.url, '--count', '1', '--json');
  expect(JSON.parse(stdout).controlLatencyMs.p50).toBeGreaterThan(190);
});

test('Ctrl-C reports what was measured, here of a game without ticks', async () => {
  const server = await serverHere({ games: ['rps'] });
  const { code, stdout, stderr } = await interruptedAt(/p99/, 'rps', '--url', server.url, '--count', '3');
  expect(code).toBe(130);
  expect(stdout).toMatch(/^rps over ws: measured for [\d.]+ s, then interrupted\n/);
  expect(stdout).toMatch(/Input latency( +[\d.]+){5}\n\nBots +3 of 3 played, in 3 worlds\n/);
  expect(stdout).toMatch(/Errors +none/);
  expect(stderr).toMatch(/^Joining: 0\/3 playing, 0 errors\n/);
  expect(stderr).not.toContain('\x1b');
});

test('a bot hears events, its rejections are grouped, and it plays again when its world ends', async () => {
  const file = ownGame(`on: { poke(world) {
    world.emit('poked', {});
    if (++world.globals.pokes === 3) return world.end();
    return { reject: 'Poke ' + world.globals.pokes + '\\x1b[2J' };
  } },
  bot(me) {
    let waiting = false;
    me.onEvent('poked', () => { waiting = false; });
    return () => { if (!waiting) me.send('poke'); waiting = true; };
  },`);
  const server = await serverHere({ games: [file] });
  const { stdout } = await interruptedAt(/ ([5-9]|\d\d+) errors/, file, '--url', server.url, '--count', '1');
  expect(stdout).toMatch(/Errors +\d+ × rejected: Poke 1\\u\{1b\}\[2J\nGenerator/);
});

test.each([
  ['throws', `bot: () => () => { throw new Error('Oops'); }`, 'bot', /^Oops \(at .*game\.ts:4:\d+\)$/],
  ['sends what does not fit', `bot: (me) => () => me.send('prod')`, 'bot', /prod/],
  ['returns no function', 'bot() {}', 'bot', /must return the function/],
  [
    'is not admitted',
    `bot: () => () => {}, outside: { admit: () => ({ reject: 'No bots' }) }`,
    'join-refused',
    /No bots/,
  ],
])('a run whose every bot %s ends early and fails', async (_what, rules, kind, message) => {
  const file = ownGame(rules);
  const server = await serverHere({ games: [file] });
  const { code, report, stderr } = await reportOf(file, '--url', server.url, '--count', '2', '--seconds', '600');
  expect(report.errors).toEqual([{ kind, message: expect.stringMatching(message), count: 2 }]);
  expect(stderr).toContain('tickwell: 2 of 2 bots could not play\n');
  expect(code).toBe(1);
});

test('bots that only got to watch fail the run', async () => {
  const file = ownGame('bot: () => () => {}', `{ max: 2, overflow: 'spectate' }`);
  const server = await serverHere({ games: [file] });
  const { code, report } = await reportOf(file, '--url', server.url, '--count', '5', '--seconds', '1');
  expect(report).toMatchObject({ bots: { played: 2, failed: 3 }, errors: [{ kind: 'no-seat', count: 3 }] });
  expect(code).toBe(1);
});

test('a generator that cannot keep up says so', async () => {
  const file = ownGame('bot: () => () => { for (const until = Date.now() + 200; Date.now() < until; ); }');
  const server = await serverHere({ games: [file] });
  const { stdout } = await tickwell('bots', file, '--url', server.url, '--count', '1', '--seconds', '1').exited;
  expect(stdout).toContain('The generator was a bottleneck');
});

test('each mistake gets one line', async () => {
  const { url } = await serverHere({ games: ['rps'] });
  const hangsUp = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(hangsUp, 'listening');
  const mistakes: [string[], string][] = [
    [['rps', '--count', '0'], 'It must be from 1 to 20000'],
    [['rps', '--seconds', 'ten'], 'It must be a whole number'],
    [['rps', '--link', 'tcp'], 'Allowed choices are ws, udp'],
    [['rps', '--url', 'ftp://127.0.0.1'], "It must be the address of a server's pages"],
    [['chess'], 'There is no game "chess"'],
    [[ownGame('')], 'The game "own" has no bot'],
    [['snake'], 'The server has no game "snake". It has: rps'],
    [['rps', '--url', `http://127.0.0.1:${hangsUp.address().port}`], 'No server answers at'],
  ];
  const runs = mistakes.map(([args, message]) => ({ message, ...tickwell('bots', '--url', url, ...args) }));
  for (const { exited, message } of runs) {
    const { code, stdout, stderr } = await exited;
    expect({ code, stdout, stderr }).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/^tickwell: .*\n$/),
    });
    expect(stderr).toContain(message);
  }
  hangsUp.close();
});

test('errors that all differ take a bounded amount of room, and are all counted', () => {
  const tally = new RunTotals();
  for (let i = 1; i <= 500; i++) tally.error('rejected', 'x'.repeat(i));
  tally.measures.stop();
  expect(tally.errors).toHaveLength(51);
  expect(tally.errors[0]).toEqual({ kind: 'rejected', message: 'Other messages', count: 450 });
});

test('clients that do not think repeat the inputs and controls of one that does', async () => {
  const file = gameFile(`import { defineGame, t } from 'tickwell';
export default defineGame({ id: 'own', name: 'Own', tickMs: 20, seats: { max: 10 }, controls: { from: t.int() },
  tables: { marks: t.table({ player: t.owner(), steeredBy: t.int().default(0), pokedBy: t.int().default(0) }) },
  inputs: { poke: { from: t.int() } } }).rules({
  join(world, player) { world.tables.marks.add({ player }); },
  step(world, player, controls) { if (controls) world.tables.marks.ownedBy(player)[0].steeredBy = controls.from; },
  on: { poke(world, player, { from }) { world.tables.marks.ownedBy(player)[0].pokedBy = from; } },
  bot: (me) => () => { me.control({ from: me.player }); me.send('poke', { from: me.player }); },
});`);
  const server = await serverHere({ games: [file] });
  const watcher = await (await sessionOn(server)).play('own');
  const run = tickwell('bots', file, '--url', server.url, '--count', '6', '--thinkers', '2', '--seconds', '600');
  const moved = () => watcher.state.marks.filter(({ steeredBy, pokedBy }) => steeredBy && steeredBy === pokedBy);
  await until(() => moved().length === 6);
  const leaders = moved().map(({ steeredBy }) => steeredBy);
  const { stdout } = await run.stop('SIGINT');
  expect([...new Set(leaders)].map((leader) => leaders.filter((other) => other === leader).length)).toEqual([3, 3]);
  expect(stdout).toMatch(/Bots +6 of 6 played, in 1 world\nThinkers +2\./);
});

test('a game without ticks takes no --thinkers', async () => {
  const { code, stderr } = await tickwell('bots', 'rps', '--count', '3', '--thinkers', '1').exited;
  expect(stderr).toBe('tickwell: "rps" has no ticks, so each bot must think for itself. Leave --thinkers out\n');
  expect(code).toBe(1);
});
