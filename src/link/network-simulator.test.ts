import { expect, test } from 'vitest';
import { ManualClock } from '../../test/support/in-memory/manual-clock.js';
import { NetworkSimulator } from './network-simulator.js';

const COUNT = 20_000;

function arrivals(conditions, seed = 1, kind = 'datagram') {
  const clock = new ManualClock();
  const network = new NetworkSimulator(conditions, seed, clock);
  const arrived = [];
  for (let n = 0; n < COUNT; n++) {
    const deliver = () => arrived.push({ n, took: clock.now() - n * 10 });
    if (kind === 'datagram') network.datagram(100, deliver);
    else network.segment(deliver);
    clock.advance(10);
  }
  clock.advance(10_000);
  return arrived;
}

const gaps = (arrived) =>
  arrived
    .slice(1)
    .map(({ n }, i) => n - arrived[i].n - 1)
    .filter(Boolean);

test('a seed decides the fate of every packet', () => {
  const conditions = { loss: 0.2, jitterMs: 30, duplicates: 0.1, reorder: 0.1 };
  expect(arrivals(conditions, 5)).toEqual(arrivals(conditions, 5));
  expect(arrivals(conditions, 5).length).not.toBe(arrivals(conditions, 6).length);
});

test.for([
  [undefined, 1 / 0.9],
  [4, 4],
])('a tenth is lost, in bursts of %s', ([burst, meanGap]) => {
  const arrived = arrivals({ loss: 0.1, burst });
  expect(arrived.length / COUNT).toBeCloseTo(0.9, 1);
  expect((COUNT - arrived.length) / gaps(arrived).length / meanGap).toBeCloseTo(1, 1);
});

test('jitter keeps the order, reordering breaks it, and duplicates add packets', () => {
  const jittered = arrivals({ latencyMs: 50, jitterMs: 30 });
  expect(gaps(jittered)).toEqual([]);
  expect(jittered.every(({ took }) => took >= 50 && took <= 80)).toBe(true);
  expect(gaps(arrivals({ reorder: 0.1 })).length).toBeGreaterThan(COUNT / 10);
  expect(arrivals({ duplicates: 0.25 }).length / COUNT).toBeCloseTo(1.25, 1);
});

test('a stream loses nothing, and waits for each resend', () => {
  const arrived = arrivals({ latencyMs: 50, loss: 0.01 }, 1, 'segment');
  expect([arrived.length, gaps(arrived)]).toEqual([COUNT, []]);
  expect(arrived.filter(({ took }) => took > 50).length / COUNT).toBeGreaterThan(0.1);
});
