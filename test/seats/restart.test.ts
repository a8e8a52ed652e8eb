import { t } from 'tickwell';
import { describe, expect, test } from 'vitest';
import { RETURN_MS } from '../../src/lobby/seats/returning.js';
import { simulated } from '../support/in-memory/simulated.js';
import { diary, notesOf } from './games.js';

describe.for([
  ['that ticks', { tickMs: 50 }],
  ['without ticks', {}],
] as const)('a recovered world %s', ([, ticks]) => {
  /** The server stops with 2 s left in a round. */
  async function roundOfTwo() {
    const rules = {
      start: (world) => world.timers.set('bell', { afterMs: 3000 }),
      onTimer: { bell: (world) => void world.globals.notes.push('bell') },
    };
    const net = await simulated(
      diary('a', { ...ticks, timers: { bell: {} }, globals: { notes: t.list(t.string(9)) } }, rules),
    );
    const [early, late] = [await net.connect({}, 'websocket'), await net.connect({}, 'websocket')];
    const seat = await net.settled(early.session.play('a'));
    await net.settled(late.session.play('a'));
    await net.clock.run(1000);
    return { ...net, seat, late };
  }

  test('stands still until all who were connected are back', async () => {
    const { restart, clock, seat, late } = await roundOfTwo();
    await restart();
    late.wire.blocked.socket = true;
    await clock.run(2500);
    expect([seat.status, seat.paused]).toEqual(['playing', expect.stringContaining('waits')]);
    const stoodAt = seat.serverTime;
    expect(stoodAt).toBeLessThan(1200);
    late.wire.blocked.socket = false;
    while (seat.paused) await clock.run(10);
    expect(Math.abs(seat.serverTime - stoodAt)).toBeLessThan(100);
    await clock.run(1500);
    expect(notesOf(seat).slice(2)).toEqual(['away 1', 'back 1', 'away 2', 'back 2']);
    expect(seat.serverTime).toBeCloseTo(stoodAt + 1500, -2.5);
    await clock.run(700);
    expect(notesOf(seat).at(-1)).toBe('bell');
  });

  test('goes on without one who does not come', async () => {
    const { restart, clock, seat, late } = await roundOfTwo();
    await restart();
    late.wire.blocked.socket = true;
    await clock.run(RETURN_MS - 100);
    expect(seat.paused).toBeDefined();
    await clock.run(200);
    expect(seat.paused).toBeUndefined();
    await clock.run(2100);
    expect(notesOf(seat).slice(-2)).toEqual(['away 2', 'bell']);
  });

  test('waits again if the server stops during the wait', async () => {
    const { restart, clock, seat, late } = await roundOfTwo();
    await restart();
    late.wire.blocked.socket = true;
    await clock.run(2500);
    await restart();
    await clock.run(RETURN_MS - 100);
    expect([seat.status, seat.paused]).toEqual(['playing', expect.stringContaining('waits')]);
    expect(seat.serverTime).toBeLessThan(1200);
  });

  test('does not wait for one who was away already', async () => {
    const { restart, clock, seat, late } = await roundOfTwo();
    late.wire.blocked.socket = true;
    late.wire.breakSocket();
    await clock.run(10);
    const pauses = [];
    seat.onPause((reason) => pauses.push(reason));
    await restart();
    await clock.run(RETURN_MS - 500);
    expect([pauses, notesOf(seat).at(-1)]).toEqual([[], 'bell']);
  });
});
