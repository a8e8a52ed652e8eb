import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { Isolation } from './isolation.js';

test('a node that keeps its lease, says that it is on NATS and is never heard gets one warning', async () => {
  const [clock, log] = [new ManualClock(), { warn: vi.fn() }];
  const others = [
    { isUp: true, status: { name: 'heard', isOnline: true } },
    { isUp: false, status: { name: 'offline', isOnline: false } },
    { isUp: false, status: { name: 'stray', isOnline: true } },
  ];
  const isolation = new Isolation({
    bus: { isOnline: true },
    lease: { leftMs: 1 },
    leaseMs: 3000,
    peers: { others },
    clock,
    log,
  });
  const warningsAfter = async (ms: number) => {
    await clock.run(ms);
    isolation.warnOfUnheard();
    return log.warn.mock.calls.map(([message]) => message.split(' ')[1]);
  };
  expect(await warningsAfter(0)).toEqual([]);
  expect(await warningsAfter(10_000)).toEqual([]);
  expect(await warningsAfter(1000)).toEqual(['stray']);
  expect(await warningsAfter(60_000)).toEqual(['stray']);
});
