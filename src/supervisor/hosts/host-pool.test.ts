import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { HostPool } from './host-pool.js';

/** Hosts that have one world each, and have been this busy for two seconds. */
function poolOf(...loads: number[]) {
  const pool = new HostPool(() => ({ send() {}, kill() {} }), loads.length, {}, new ManualClock(), {});
  let lastKey = 0;
  /** The result is how many of the worlds each host got. */
  const place = (count: number) => {
    const before = pool.hosts.map(({ worlds }) => worlds.size);
    for (let i = 0; i < count; i++) {
      const host = pool.pick();
      host.worlds.set(++lastKey, {});
      host.gauge.addWorld();
    }
    return pool.hosts.map(({ worlds }, i) => worlds.size - before[i]);
  };
  const report = () => pool.hosts.map(({ gauge }, i) => gauge.note({ busy: loads[i], lateMs: 0 }));
  place(loads.length);
  report();
  report();
  return { pool, place, report };
}

test('worlds that come one by one go to the least busy host, however many it has', () => {
  const { pool, place, report } = poolOf(0.55, 0.15);
  for (let i = 0; i < 20; i++) {
    place(1);
    report();
  }
  expect(pool.hosts.map(({ worlds }) => worlds.size)).toEqual([1, 21]);
});

test.for([
  { loads: [0.02, 0.07], shares: [60, 60] },
  { loads: [0.45, 0.05], shares: [40, 80] },
  { loads: [0.9, 0.05], shares: [0, 120] },
])('a rush between two reports is shared by the room that each host has: $loads', ({ loads, shares }) => {
  expect(poolOf(...loads).place(120)).toEqual(shares);
});

test('an overloaded host gets no world, and the pool is overloaded only when all its hosts are', () => {
  const { pool, place } = poolOf(0.1, 0.7);
  const [late, busy] = pool.hosts;
  late.gauge.overload = 'Late';
  expect([place(10), pool.overload]).toEqual([[0, 10], undefined]);
  busy.gauge.overload = 'Busy';
  expect(pool.overload).toBe('Late');
});
