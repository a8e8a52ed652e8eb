import { Socket } from 'node:net';
import { duplexPair } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../../../test/support/in-memory/manual-clock.js';
import { Pipe } from '../../../base/pipe.js';
import { Limits } from '../../../lobby/limits/limits.js';
import { noStats } from '../../network/socket-stats.js';
import { STATUS_MS } from '../messages.js';
import { Outbox } from '../outbox.js';
import { WorkerPool } from './worker-pool.js';

/** A pool of two workers, which only tell their status. */
async function twoWorkers() {
  const clock = new ManualClock();
  const log = { info() {}, warn() {}, error() {} };
  const workers = [];
  const start = () => {
    const [stream, far] = duplexPair();
    const worker = { stream, isStuck: false, hand: vi.fn(), kill() {}, exited: new Promise(() => {}), tellStatus };
    const message = (parts) => parts.map(({ asked }) => tellStatus(asked));
    const outbox = new Outbox(new Pipe(far, clock, { message, closed() {} }), queueMicrotask);
    function tellStatus(asked?: number) {
      if (!worker.isStuck)
        outbox.add({ type: 'status', status: { sockets: noStats(), refusals: [], spent: [] }, asked });
    }
    workers.push(worker);
    return worker;
  };
  const pool = new WorkerPool({ size: 2, start, limits: new Limits({}, clock, log), clock, log });
  await Promise.all([pool.open(), clock.run(1)]);
  async function passChecks(count: number) {
    for (let i = 0; i < count; i++) {
      for (const worker of workers) worker.tellStatus();
      await clock.run(STATUS_MS);
    }
  }
  return { pool, workers, clock, passChecks };
}

test('a worker that stands still gets no new clients once it is late, and gets them again when it speaks', async () => {
  const { pool, workers, passChecks } = await twoWorkers();
  const handedAfter = async (isStuck: boolean, checks: number) => {
    workers[0].isStuck = isStuck;
    await passChecks(checks);
    for (let i = 0; i < 2; i++) pool.secure(new Socket());
    return workers.map(({ hand }) => hand.mock.calls.length);
  };
  expect(await handedAfter(true, 1)).toEqual([1, 1]);
  expect(await handedAfter(true, 2)).toEqual([1, 3]);
  expect(await handedAfter(false, 1)).toEqual([3, 3]);
});

test('fresh figures wait a second for a worker that stands still, and not at all once it is late', async () => {
  const { pool, workers, clock, passChecks } = await twoWorkers();
  const isFreshAfter = async (ms: number) => {
    const done = vi.fn();
    void pool.refresh().then(done);
    await clock.run(ms);
    return done.mock.calls.length > 0;
  };
  expect(await isFreshAfter(1)).toBe(true);
  workers[0].isStuck = true;
  expect([await isFreshAfter(1), await isFreshAfter(1000)]).toEqual([false, true]);
  await passChecks(1);
  expect(await isFreshAfter(1)).toBe(true);
});
