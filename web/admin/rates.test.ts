import { expect, test } from 'vitest';
import { figure, ratesOf } from './rates.js';

const sampled = (node: string, atMs: number, sent: number, ticks: number[], more = {}) => ({
  node,
  vitals: {
    atMs,
    players: 3,
    worlds: {},
    sessions: {},
    bytes: { tcp: { sent: sent / 2, received: 0 }, udp: { sent: sent / 2, received: sent / 10 } },
    ticks: { count: ticks[0], totalMs: ticks[1] },
    loss: 0,
    ...more,
  },
});

test('nodes are summed, each by its own clock, and means are weighted', () => {
  const earlier = [sampled('a', 1000, 1000, [10, 10]), sampled('b', 90_000, 0, [0, 0])];
  const later = [
    sampled('b', 94_000, 8000, [10, 50], { sessions: { udp: 1, websocket: 9 }, loss: 0.5 }),
    sampled('a', 3000, 3000, [40, 40], { sessions: { udp: 2, webrtc: 2 }, loss: 0 }),
  ];
  expect(ratesOf(earlier, later)).toEqual({
    players: 6,
    tickMs: 2,
    sentPerSecond: 3000,
    receivedPerSecond: 300,
    lossPercent: 10,
  });
});

test('a node that is new or has restarted gives no rate', () => {
  const later = [sampled('a', 2000, 10, [1, 1]), sampled('b', 5000, 9000, [5, 5])];
  expect(ratesOf([sampled('a', 1000, 5000, [90, 90])], later)).toEqual({
    players: 6,
    tickMs: null,
    sentPerSecond: null,
    receivedPerSecond: null,
    lossPercent: null,
  });
});

test('figures are short', () => {
  expect([figure(null, 'ms'), figure(12, '%'), figure(250_400, 'B/s'), figure(3e6, 'B/s')]).toEqual([
    '–',
    '12%',
    '250 kB/s',
    '3 MB/s',
  ]);
  expect([figure(0.0042, 'ms'), figure(0, '%')]).toEqual(['0.004 ms', '0%']);
});
