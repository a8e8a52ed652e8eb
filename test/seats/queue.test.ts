import { expect, test, vi } from 'vitest';
import { PLACE_HOLD_MS } from '../../src/lobby/matchmaking/queue-places.js';
import { simulated } from '../support/in-memory/simulated.js';
import { diary } from './games.js';

/** A player who has waited for 50 s. */
async function waiting(deps = {}) {
  const net = await simulated(diary('a'));
  const began = Date.now();
  vi.spyOn(Date, 'now').mockImplementation(() => began + Math.floor(net.clock.now()));
  const { session, wire } = await net.connect({}, 'websocket', undefined, deps);
  const shown = { seconds: 0 };
  const onProgress = ({ waitedMs }) => void (shown.seconds = Math.floor(waitedMs / 1000));
  const matched = session.queue('a', { onProgress });
  matched.catch(() => {});
  await net.clock.run(50_500);
  const { token } = session;
  /** The seconds that a new connection of the same account is told that it has waited. */
  async function queueAnew(options?) {
    const again = (await net.connect({}, 'websocket', token)).session;
    again.queue('a', { onProgress, options }).catch(() => {});
    await net.clock.run(50);
    return shown.seconds;
  }
  const rival = async () => (await net.connect({}, 'websocket')).session.queue('a');
  return { ...net, session, wire, shown, matched, queueAnew, rival };
}

test('the wait goes on through a reconnect', async () => {
  const { wire, clock, shown, matched, rival, settled } = await waiting();
  wire.breakSocket();
  await clock.run(2000);
  expect(shown.seconds).toBeGreaterThanOrEqual(51);
  const seats = await settled(Promise.all([matched, rival()]));
  expect(seats[0].world).toBe(seats[1].world);
});

test('the wait goes on through a restart', async () => {
  const { restart, clock, shown, matched, rival, settled } = await waiting();
  await restart(10_000);
  await clock.run(3000);
  expect(shown.seconds).toBeGreaterThanOrEqual(61);
  const seats = await settled(Promise.all([matched, rival()]));
  expect(seats[0].world).toBe(seats[1].world);
});

test('a page that is reloaded has its place, whether or not the server has seen the old one go', async () => {
  const { wire, queueAnew } = await waiting({ reconnectMs: 0 });
  wire.breakSocket(1001);
  expect([await queueAnew(), await queueAnew(), await queueAnew({ room: 1 })]).toEqual([50, 50, 0]);
});

test('nobody is matched with someone who is away, and the place is held only so long', async () => {
  const { wire, clock, rival, queueAnew } = await waiting({ reconnectMs: 0 });
  wire.breakSocket(1001);
  const isMatched = vi.fn();
  rival().then(isMatched, () => {});
  await clock.run(PLACE_HOLD_MS + 100);
  expect(isMatched).not.toHaveBeenCalled();
  expect(await queueAnew()).toBe(0);
});

test.for(['leaveQueue', 'close'])('%s gives the place up', async (decision) => {
  const { session, clock, queueAnew } = await waiting();
  void session[decision]();
  await clock.run(100);
  expect(await queueAnew()).toBe(0);
});

test('leaveQueue ends a wait that is reconnecting', async () => {
  const { session, wire, matched, settled, queueAnew } = await waiting();
  wire.breakSocket();
  await settled(session.leaveQueue());
  await expect(matched).rejects.toMatchObject({ code: 'cancelled' });
  expect(await queueAnew()).toBe(0);
});

test('a match that is found as the connection dies is still taken', async () => {
  const { wire, matched, rival, settled } = await waiting();
  wire.blocked.socket = true;
  const other = await settled(rival());
  wire.breakSocket();
  wire.blocked.socket = false;
  expect((await settled(matched)).world).toBe(other.world);
});
