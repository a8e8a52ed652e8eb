import { expect, test } from 'vitest';
import { SteppedClock } from '../../../base/stepped-clock.js';
import { MAX_NAP_MS, Naps } from './naps.js';

/** A worker whose host ticks at 40 ms, and must have its inputs at 37. */
function worker() {
  const clock = new SteppedClock();
  const state = { allTick: true, flushedAt: [], wokeAt: [] };
  const host = { forecast: { nextTick: 40, lastCall: 37 }, flush: () => state.flushedAt.push(clock.now()) };
  const pending = [];
  const naps = new Naps({
    clock,
    hostsIfAllTick: () => (state.allTick ? [host] : undefined),
    sleep(ms) {
      clock.advanceTo(clock.now() + ms);
      state.wokeAt.push(clock.now());
    },
    afterTurn: (action) => pending.push(action),
  });
  function turn(inputs: number) {
    for (let i = 0; i < inputs; i++) naps.noteInput();
    for (const action of pending.splice(0)) action();
  }
  return { clock, state, naps, turn };
}

test('under a steady stream it sleeps in short naps, sends the inputs in time, and looks often for the frames', () => {
  const { clock, state, turn } = worker();
  while (clock.now() < 40) turn(5);
  expect(state).toMatchObject({ wokeAt: [20, 36, 37, 38, 39, 40], flushedAt: [36] });
});

test('it does not sleep after a turn with no input, while a client is in no ticking world, or just after a command', () => {
  const { clock, state, naps, turn } = worker();
  turn(0);
  state.allTick = false;
  turn(1);
  state.allTick = true;
  naps.stayAwake(5);
  turn(1);
  expect(state.wokeAt).toEqual([]);
  clock.advanceTo(5);
  turn(1);
  expect([state.wokeAt, naps.sleptMs]).toEqual([[5 + MAX_NAP_MS], MAX_NAP_MS]);
});
