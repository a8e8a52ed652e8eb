import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { Session } from '../sessions/session.js';
import { Seating } from './seating.js';

// These need reports in an order that a real host gives only now and then, so the test plays the host.

async function oneSeat() {
  const clock = new ManualClock();
  const facts = { schema: { seats: { max: 1, overflow: 'spectate' } } };
  const answers: ((player: number) => void)[] = [];
  const world = Object.assign(new EventEmitter(), {
    facts,
    listing: { open: true },
    ask: async (type) => type === 'join' && new Promise((answer) => answers.push(answer)),
  });
  const seating = new Seating({ kind: 'run', facts }, Promise.resolve(world), { clock });
  async function arrive(account: number) {
    const session = new Session('', { seated: vi.fn(), unseated: vi.fn() });
    const outcome = seating.take(seating.reserve({ account }, false), session, undefined, () => {}).catch(String);
    await clock.run(0);
    return { session, outcome };
  }
  async function answer(player: number, kicked?: string) {
    answers.shift()(player);
    if (kicked) world.emit('kicked', player, kicked);
    await clock.run(0);
  }
  return { seating, arrive, answer };
}

test('a kick right behind the answer to a join refuses the join, and frees the seat', async () => {
  const { seating, arrive, answer } = await oneSeat();
  const { outcome } = await arrive(1);
  await answer(1, 'Too slow');
  expect(await outcome).toBe('Error: Join refused: Too slow');
  expect(seating.seats.size).toBe(0);
});

test('a spectator whom the game turns away does not keep the seat from the next', async () => {
  const { seating, arrive, answer } = await oneSeat();
  const player = await arrive(1);
  await answer(1);
  const [first, second] = [await arrive(2), await arrive(3)];
  await seating.vacate(player.session.seat, {});
  await answer(2, 'Too slow');
  expect(first.session.seat).toMatchObject({ role: 'waiting' });
  await answer(3);
  expect(second.session.seat).toMatchObject({ role: 'player', player: 3 });
});

test.for([
  [1000, 60_000],
  [600_000, 600_000],
])('where a dropped seat is held for %d ms, a recovered one is held for %d', async ([holdMs, heldMs]) => {
  const clock = new ManualClock();
  const facts = { schema: { seats: { max: 1, holdMs } } };
  const world = Object.assign(new EventEmitter(), {
    facts,
    listing: {},
    tell() {},
    stopAwaitingPlayers() {},
    ask: async () => true,
  });
  const seating = new Seating({ kind: 'run', facts }, world, { clock });
  world.emit('resumed', [{ player: 1, account: 7 }]);
  await clock.run(heldMs - 1);
  expect(seating.seats.has(7)).toBe(true);
  await clock.run(1);
  expect(seating.seats.has(7)).toBe(false);
});
