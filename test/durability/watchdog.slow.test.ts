import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, answering, hostOf, ledgers, operatorOn, pauseOf, playerOn, throughRestart } from '../fixtures/ledger.js';
import { scratchFolder, serverHere, serverProcess, tickwell } from '../support/process/servers.js';
import { scoresIn } from '../support/stored.js';
import { until } from '../support/until.js';

const HEAP = 'hoard.push(new Array(250_000).fill(hoard.length + 0.5));';
const BUFFERS = 'hoard.push(Buffer.alloc(2_000_000, 1));';
const top = 'const hoard = [];';

/** A faulty game on one host with a turn-based and a ticking world, in which something has been played. */
async function withBystanders(faulty, settings = {}) {
  const games = ledgers({ id: 'faulty', top, ...faulty }, { id: 'turns' }, { id: 'ticks', tickMs: 20 });
  const server = await serverHere({ games: games.paths, hosts: 1, hostMemoryMb: 300, stuckMs: 60_000, ...settings });
  const others = [await playerOn(server, 'turns'), await playerOn(server, 'ticks')];
  for (const { seat } of others) await add(seat, 2);
  await until(() => scoresIn(server.data, others[1].seat.world) === 2);
  const culprit = await playerOn(server, 'faulty');
  async function expectOthersUnharmed() {
    for (const { seat, statuses } of others) {
      await answering(seat);
      expect(seat.state.globals.total).toBe(2);
      expect(scoresIn(server.data, seat.world)).toBe(2);
      expect(statuses).toEqual([]);
    }
    expect(culprit.statuses).toEqual([]);
  }
  return { games, server, culprit, seats: others.map(({ seat }) => seat), expectOthersUnharmed };
}

test('an endless loop pauses its own world, and the log has its line', async () => {
  const { games, server, culprit, expectOthersUnharmed } = await withBystanders(
    { trick: 'for (;;);' },
    { stuckMs: 1500 },
  );
  await add(culprit.seat);
  void culprit.seat.send('trick');
  expect(await pauseOf(culprit.seat)).toContain('more than 1.5 s');
  expect(server.log()).toContain(`faulty.ts:${games.lineOf('for (;;)', 'faulty')}:`);
  await expectOthersUnharmed();
  await server.resume(culprit.seat.world);
  await add(culprit.seat);
  expect(culprit.seat.state.globals.total).toBe(2);
});

test("with onError: 'end', an endless loop ends its world", async () => {
  const { culprit } = await withBystanders({ trick: 'for (;;);', rules: "onError: 'end'," }, { stuckMs: 1500 });
  void culprit.seat.send('trick');
  expect(await culprit.seat.closed).toEqual({ code: 'crashed', message: expect.stringContaining('more than 1.5 s') });
});

test.each([
  ['leave', { rules: 'leave() { for (;;); },' }],
  ['a view', { schema: 'space: { width: 9, height: 9 },', rules: 'view(world) { while (world.globals.other); },' }],
])('an endless loop in %s does not take the host down again and again', async (rule, faulty) => {
  const { server, culprit, expectOthersUnharmed } = await withBystanders(faulty, { stuckMs: 1000 });
  const leaver = await playerOn(server, 'faulty');
  if (rule !== 'leave') void server.send(culprit.seat.world, 'gift', { amount: 1 }).catch(() => {});
  await leaver.seat.leave();
  await pauseOf(culprit.seat);
  await until(() => culprit.seat.state.sums.length === 1);
  await expectOthersUnharmed();
  expect(server.log().split('A host with').length - 1).toBeLessThanOrEqual(2);
});

test('a world that is paused for a view that never returns ends without running it again', async () => {
  const faulty = { schema: 'space: { width: 9, height: 9 },', rules: 'view(world) { while (world.globals.total); },' };
  const { server, culprit } = await withBystanders({ ...faulty, tickMs: 20 }, { stuckMs: 500, pauseSeconds: 4 });
  void culprit.seat.send('add');
  expect(await culprit.seat.closed).toEqual({ code: 'crashed', message: expect.stringContaining('more than 0.5 s') });
  expect(server.log().split('A host with').length - 1).toBeLessThanOrEqual(2);
});

test('an exception restarts no host', async () => {
  const { server, culprit, expectOthersUnharmed } = await withBystanders({ trick: "throw new Error('Oops');" });
  expect(await culprit.seat.send('trick')).toEqual({ ok: false, reason: 'The game failed: Oops' });
  await expectOthersUnharmed();
  expect(server.log()).not.toContain('A host');
});

test.each([
  ['heap, at once', { trick: `for (let i = 0; i < 500; i++) ${HEAP}` }],
  ['Buffers, at once', { trick: `for (let i = 0; i < 500; i++) ${BUFFERS}` }],
  ['heap, tick by tick', { tickMs: 10, tick: HEAP }],
  ['Buffers, tick by tick', { tickMs: 10, tick: BUFFERS }],
])('runaway memory (%s) pauses its own world', async (_kind, faulty) => {
  const { culprit, expectOthersUnharmed } = await withBystanders(faulty);
  void culprit.seat.send('trick');
  expect(await pauseOf(culprit.seat)).toContain('300 MB of memory');
  await expectOthersUnharmed();
});

test('a world that only allocates next is not paused, and its input applies once', async () => {
  // The pause lets the watchdog look while the second world is still at work.
  const fill = (to) => `while (process.memoryUsage.rss() < ${to} * 2 ** 20 && hoard.length < 100) ${BUFFERS}`;
  const pause = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);';
  const games = ledgers(
    { id: 'hog', top, trick: fill(250) },
    { id: 'next', top, trick: `world.globals.other++; for (let i = 0; i < 60; i++) ${BUFFERS} ${pause}` },
  );
  const server = await serverHere({ games: games.paths, hosts: 1, hostMemoryMb: 300, stuckMs: 60_000 });
  const [hog, next] = [await playerOn(server, 'hog'), await playerOn(server, 'next')];
  expect(await hog.seat.send('trick')).toEqual({ ok: true });
  await throughRestart([next.seat, hog.seat], () => next.seat.send('trick'));
  await add(next.seat);
  expect(next.seat.state.globals.other).toBe(1);
  expect(server.log()).toContain('ran out of memory');
  expect(await next.session.worlds()).toHaveLength(2);
});

test('the worlds of a killed host resume with their clients connected', async () => {
  const { server, culprit, seats, expectOthersUnharmed } = await withBystanders({});
  for (let kills = 0; kills < 2; kills++) {
    const host = await hostOf(server, culprit.seat.world);
    await throughRestart([culprit.seat, ...seats], () => process.kill(host, 'SIGKILL'));
  }
  await add(culprit.seat);
  await expectOthersUnharmed();
});

test('a world that keeps taking its host down is paused', async () => {
  const tick = 'if (world.globals.other) process.exit(3);';
  const { server, culprit, expectOthersUnharmed } = await withBystanders({ tickMs: 500, tick });
  await server.send(culprit.seat.world, 'gift', { amount: 1 });
  expect(await pauseOf(culprit.seat)).toContain('again and again');
  await expectOthersUnharmed();
});

test('a world that hangs on recovery is paused at its snapshot', async () => {
  const mark = join(scratchFolder(), 'hang');
  const trick = `if (existsSync(${JSON.stringify(mark)})) for (;;);`;
  const games = ledgers({ id: 'faulty', top: "import { existsSync } from 'node:fs';", trick }, {});
  const first = await serverProcess(...games.flags, '--hosts', '1', '--stuck-ms', '1500');
  const [faulty, other] = [await playerOn(first, 'faulty'), await playerOn(first)];
  await faulty.seat.send('trick');
  await add(other.seat);
  await first.stop();
  writeFileSync(mark, '');
  const second = await throughRestart([other.seat], () => serverProcess(...first.again));
  expect(second.log()).toMatch(/World 1 \(faulty\) is paused.*while it was being recovered/);
  expect(second.log()).toContain('It goes back to its newest snapshot');
  expect(other.seat.state.globals.total).toBe(1);
});

test('a world that hangs even as its snapshot is loaded is set aside, and the next start does not try it', async () => {
  const mark = join(scratchFolder(), 'hang');
  const load = `load() { while (existsSync(${JSON.stringify(mark)})); }`;
  const rules = `resources: { box: { create() {}, save: () => new Uint8Array(1), ${load} } },`;
  const games = ledgers({ id: 'faulty', top: "import { existsSync } from 'node:fs';", rules }, {});
  const first = await serverProcess(...games.flags, '--hosts', '1', '--stuck-ms', '1000');
  for (const game of ['faulty', 'ledger']) await playerOn(first, game);
  await first.stop();
  writeFileSync(mark, '');
  const second = await serverProcess(...first.again);
  expect(second.log()).toMatch(/World 1 \(faulty\) is set aside.*while it was being recovered/);
  await second.stop();
  const third = await serverProcess(...first.again);
  expect(third.log()).toContain('Recovered 1 of 1 worlds');
  expect((await (await operatorOn(third)).worlds()).map(({ id }) => id)).toEqual([2]);
  rmSync(mark);
  expect((await tickwell('resume', '1', '--data', third.data).exited).all).toBe('World 1 is brought back\n');
});

test('a player whose join never finishes is told why', async () => {
  const server = await serverHere({ games: ledgers({ join: 'for (;;);' }).paths, stuckMs: 1500 });
  await expect(playerOn(server)).rejects.toThrow('more than 1.5 s');
});
