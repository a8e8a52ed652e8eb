import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { HostClient } from './host-client.js';

/** The host's clock is this far ahead of the server's. */
const AHEAD = 5000;

function connected() {
  const clock = new ManualClock();
  const start = clock.now();
  const sentAt = [];
  const host = {};
  const client = new HostClient(
    (listener) => {
      Object.assign(host, listener);
      return { send: () => sentAt.push(clock.now() - start), kill() {} };
    },
    clock,
    { died() {} },
  );
  const announce = (inMs, lateMs = 0) => {
    const sent = clock.now() + AHEAD - lateMs;
    host.received({ handled: 0, reports: [], sentAt: sent, nextTick: sent + inMs });
  };
  const input = (forTick) => client.sendInput(1, 1, Uint8Array.of(2), forTick);
  return { clock, client, host, sentAt, announce, input };
}

test('inputs for a tick leave in one batch, just before it', () => {
  const { clock, sentAt, announce, input } = connected();
  announce(40);
  for (let i = 0; i < 7; i++) {
    input(true);
    clock.advance(5);
  }
  clock.advance(100);
  expect(sentAt).toEqual([37]);
});

test('an input that is answered at once is not held, and takes the held ones with it', () => {
  const { clock, sentAt, announce, input } = connected();
  announce(40);
  input(true);
  clock.advance(10);
  input(false);
  clock.advance(100);
  expect(sentAt).toEqual([14]);
});

test('inputs are not held for a host that has announced no tick, or that is late for one', () => {
  const { clock, sentAt, announce, input } = connected();
  input(true);
  clock.advance(10);
  announce(40);
  clock.advance(50);
  input(true);
  clock.advance(100);
  expect(sentAt).toEqual([4, 64]);
});

test('an announcement that is read late does not make inputs miss the tick', () => {
  const { clock, sentAt, announce, input } = connected();
  announce(40);
  clock.advance(55);
  announce(40, 15);
  input(true);
  clock.advance(100);
  expect(sentAt).toHaveLength(1);
  expect(sentAt[0]).toBeCloseTo(77, 1);
});

test('all that was asked of a discarded world is refused, and nothing that was asked of another', async () => {
  const { client, host } = connected();
  const discarded = [client.ask('leave', { world: 1, player: 1 }), client.ask('release', { world: 1 })];
  const others = [client.ask('leave', { world: 2, player: 1 }), client.ask('level', { bundle: 'b', options: {} })];
  client.discard(1);
  for (const asking of discarded) await expect(asking).rejects.toMatchObject({ refusal: { cause: 'gone' } });
  const reports = [1, 3, 4].map((asked) => ({ type: 'answer', asked, value: asked }));
  host.received({ handled: 0, reports, sentAt: 0 });
  expect([await Promise.all(others), client.isIdle]).toEqual([[3, 4], true]);
});
