import { expect, onTestFinished, test, vi } from 'vitest';
import { socketTo } from '../../src/client/connection/socket.js';
import { LiveSession } from '../../src/client/session/live-session.js';
import { LobbyError } from '../../src/lobby/errors.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { simulated } from '../support/in-memory/simulated.js';
import { limitedServer } from '../support/process/limited-server.js';
import { sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { diary } from './games.js';

const BUSY = { code: 'busy', message: 'The server is busy. Trying again…' };

async function overloaded(retryMs: number) {
  const net = await simulated(diary('a'));
  const [waits, tries] = [[], []];
  let isBusy = true;
  vi.spyOn(net.overload, 'requireRoom').mockImplementation(() => {
    tries.push(net.clock.now());
    if (isBusy) throw new LobbyError('busy', 'Overloaded');
  });
  const { session } = await net.connect({}, 'websocket', undefined, { retryMs, onWait: (wait) => waits.push(wait) });
  return { ...net, session, waits, tries, relieve: () => (isBusy = false) };
}

test('a busy entry is tried again with growing, uneven pauses, and the page is told', async () => {
  const { session, clock, settled, waits, tries, relieve } = await overloaded(30_000);
  const entering = session.play('a');
  await clock.run(20_000);
  const pauses = tries.slice(1).map((at, i) => at - tries[i]);
  expect(pauses[0]).toBeLessThanOrEqual(100);
  expect(pauses.slice(8).every((ms) => ms >= 1000 && ms <= 2000)).toBe(true);
  expect(new Set(pauses.slice(8)).size).toBeGreaterThan(3);
  expect(waits.at(-1)).toEqual(BUSY);
  relieve();
  expect([(await settled(entering)).status, waits.at(-1)]).toEqual(['playing', undefined]);
});

test.for([0, 5000])("with retryMs %d, it then fails in the server's words", async (retryMs) => {
  const { session, settled, tries, waits } = await overloaded(retryMs);
  await expect(settled(session.play('a'))).rejects.toMatchObject({ code: 'busy', message: 'Overloaded' });
  expect(tries.at(-1) - tries[0]).toBeGreaterThanOrEqual(retryMs);
  expect(tries.at(-1) - tries[0]).toBeLessThanOrEqual(retryMs && retryMs + 2000);
  expect(waits.at(-1)).toBeUndefined();
});

test.for([
  ['close', 'disconnected'],
  ['leaveQueue', 'cancelled'],
])('%s ends the tries', async ([decision, code]) => {
  const { session, clock, settled } = await overloaded(30_000);
  const entering = session.queue('a');
  entering.catch(() => {});
  await clock.run(5000);
  void session[decision]();
  const began = clock.now();
  await expect(settled(entering)).rejects.toMatchObject({ code });
  expect(clock.now() - began).toBeLessThan(50);
});

test.for([
  ['that hangs is tried again', 'hang fail'],
  ['that hangs twice is tried a third time', 'hang hang fail'],
  ['that fails is tried only once more', 'fail fail'],
] as const)('a connection %s', async ([, fates]) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const clock = new ManualClock();
  const sockets = [];
  const newWebSocket = () => {
    const socket = { onerror() {}, close: () => socket.onerror() };
    sockets.push(socket);
    return socket;
  };
  const openSocket = socketTo(new URL('ws://127.0.0.1/ws'), newWebSocket);
  const opening = LiveSession.open({ openSocket, clock, reconnectMs: 0, retryMs: 30_000 }).catch(({ code }) => code);
  for (const fate of fates.split(' ')) {
    if (fate === 'hang') vi.advanceTimersByTime(10_000);
    else sockets.at(-1).onerror();
    await clock.run(200);
  }
  expect([await opening, sockets.length]).toEqual(['unreachable', fates.split(' ').length]);
});

test('connect waits for a place on a server that has all the connections that it takes', async () => {
  const server = await limitedServer({ maxConnections: 1 });
  const first = await sessionOn(server);
  const onWait = vi.fn();
  const second = sessionOn(server, { onWait });
  await until(() => onWait.mock.calls.length);
  first.close();
  expect([(await second).status, onWait.mock.calls[0], onWait.mock.lastCall]).toEqual([
    'connected',
    [BUSY],
    [undefined],
  ]);
});

test('an entry that the server does not answer says that it waits, and fails after retryMs', async () => {
  const { connect, settled, clock } = await simulated(diary('a'));
  const onWait = vi.fn();
  const { session, wire } = await connect({}, 'websocket', undefined, { retryMs: 3000, reconnectMs: Infinity, onWait });
  wire.blocked.socket = true;
  const began = clock.now();
  await expect(settled(session.play('a'))).rejects.toThrow('The server has stopped answering');
  expect(clock.now() - began).toBeLessThanOrEqual(8000 + 3000 + 2000);
  expect([onWait.mock.calls[0], onWait.mock.lastCall]).toEqual([[BUSY], [undefined]]);
});

test('an entry that meets a server as it stops gets its seat from the next', async () => {
  const { connect, settled, restart } = await simulated(diary('a'));
  const { session } = await connect({}, 'websocket', undefined, { retryMs: 30_000 });
  await settled(session.setName('Pat'));
  const restarting = restart();
  const entering = session.play('a');
  await restarting;
  expect((await settled(entering)).status).toBe('playing');
});
