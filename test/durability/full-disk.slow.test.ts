import { spawnSync } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { add, answering, ledgers, operatorOn, playerOn, throughRestart } from '../fixtures/ledger.js';
import { cannotRun } from '../support/process/programs.js';
import { scratchFolder, serverProcess, tickwell } from '../support/process/servers.js';
import { savedCount, scoresIn, sql } from '../support/stored.js';
import { until } from '../support/until.js';
import { textClient } from './text-client.js';

const DISK_MB = 16;

function smallDisk(context) {
  const folder = scratchFolder();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_MB}m`, 'tmpfs', folder]).status !== 0)
    cannotRun(context, 'this user may not mount a tmpfs');
  onTestFinished(() => void spawnSync('umount', ['-l', folder]));
  const ballast = join(folder, 'ballast');
  return {
    data: join(folder, 'data'),
    fill: () => expect(() => appendFileSync(ballast, Buffer.alloc(DISK_MB * 2 ** 20))).toThrow('ENOSPC'),
    free: () => rmSync(ballast),
  };
}

/** A ticking and a turn-based world, on a disk that has just run full. */
async function onFullDisk(context) {
  const disk = smallDisk(context);
  const games = ledgers(
    { id: 'ticks', tickMs: 20 },
    { id: 'turns' },
    { id: 'brief', tickMs: 20, trick: 'world.end();' },
  );
  const server = await serverProcess(...games.flags, '--data', disk.data);
  const operator = await operatorOn(server);
  const [ticks, turns, brief] = [
    await playerOn(server, 'ticks'),
    await playerOn(server, 'turns'),
    await playerOn(server, 'brief'),
  ];
  await add(turns.seat);
  disk.fill();
  const durable = async () => (await operator.worlds()).map((world) => world.durable);
  await until(async () => !(await durable())[0]);
  return { disk, server, operator, ticks, turns, brief, durable };
}

test('on a full disk, ticking worlds play on, turn-based ones pause, and all mend when there is room', async (context) => {
  const { disk, server, operator, ticks, turns, durable } = await onFullDisk(context);
  await add(ticks.seat, 3);
  expect(server.log()).toMatch(/World 1 \(ticks\) plays on, but is no longer durable.*disk is full/);
  await until(async () => (await (await fetch(`${server.url}/readyz`)).text()).includes('The store cannot be written'));
  const held = turns.seat.send('add');
  await until(async () => !(await durable())[1]);
  expect(await turns.seat.send('add')).toEqual({ ok: false, reason: expect.stringContaining('paused') });
  expect(turns.seat.state.globals.total).toBe(1);

  const refusal = { code: 'storage', message: expect.stringMatching(/disk/) };
  await expect(operator.run('turns')).rejects.toMatchObject(refusal);
  await expect(operator.kill(1)).rejects.toMatchObject(refusal);
  await expect(operator.join(1)).rejects.toMatchObject(refusal);
  expect(await (await textClient(server)).command('register peach a-long-password')).toMatch(/^err .*disk_is_full/);
  expect((await tickwell('send', '1', 'gift', '{"amount":1}', '--data', disk.data).exited).stderr).toContain('disk');

  disk.free();
  expect(await held).toEqual({ ok: true });
  await until(async () => (await durable()).every(Boolean));
  expect(server.log()).toContain('World 1 (ticks) is durable again');
  await server.stop();
  await throughRestart([ticks.seat, turns.seat], () => serverProcess(...server.again));
  for (const [{ seat, session }, total] of [
    [ticks, 3],
    [turns, 2],
  ]) {
    expect(seat.state.globals.total).toBe(total);
    expect([scoresIn(disk.data, seat.world), savedCount(disk.data, session.account.id)]).toEqual([total, total]);
  }
});

test('a world that ends on a full disk has its end and its scores stored when there is room', async (context) => {
  const { disk, brief } = await onFullDisk(context);
  await add(brief.seat, 2);
  await brief.seat.send('trick');
  expect((await brief.seat.closed).code).toBe('finished');
  disk.free();
  await until(() => sql(disk.data, 'select end_cause from worlds where id = 3')[0].end_cause === 'finished');
  expect([scoresIn(disk.data, 3), savedCount(disk.data, brief.session.account.id)]).toEqual([2, 2]);
});

test.for(['SIGKILL', 'SIGTERM'])(
  'after %s, a server starts again on a disk that is still full',
  async (signal, context) => {
    const { disk, server, ticks, turns } = await onFullDisk(context);
    await server.stop(signal);
    disk.fill();
    const next = await throughRestart([ticks.seat], () => serverProcess(...server.again));
    expect(next.log()).toContain('Recovered 3 of 3 worlds');
    await add(ticks.seat);
    disk.free();
    await answering(turns.seat);
    expect(turns.seat.state.globals.total).toBe(1);
    await until(() => scoresIn(disk.data, 1) === 1);
  },
);

test.for(['ticks', 'turns'])(
  'a leave that cannot be stored frees the seat, and says so (%s)',
  async (game, context) => {
    const disk = smallDisk(context);
    const server = await serverProcess(
      ...ledgers({ id: 'ticks', tickMs: 20 }, { id: 'turns' }).flags,
      '--data',
      disk.data,
    );
    const client = await textClient(server);
    for (const line of ['auth mario Its-aMe', `run ${game}`, 'run ticks']) await client.command(line);
    expect(await client.command('join 1')).toBe('ok');
    const operator = await operatorOn(server);
    disk.fill();
    // A small commit can still fit in the last block of SQLite's log, until a ticking world has used that up.
    await until(async () => !(await operator.worlds())[1].durable);
    expect(await client.command('leave')).toMatch(/^err You_have_left,_but_a_crash/);
    expect(await client.command('leave')).toBe('err Not_in_a_world');
    disk.free();
    await until(async () => (await client.command('join 1')) === 'ok');
    expect(await client.command('leave')).toBe('ok');
  },
);
