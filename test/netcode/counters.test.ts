import { expect, onTestFinished, test, vi } from 'vitest';
import { Duplex } from '../../src/link/duplex.js';
import { Simulation } from '../../src/world/engine/simulation.js';
import { simulated } from '../support/in-memory/simulated.js';
import { swarm, TICK_MS, traffic } from './swarm.js';

/** Has each new world, and both ends of each new link, begin as if they had counted to `start` already. */
function countFrom(start: number) {
  onTestFinished(() => void vi.restoreAllMocks());
  const { create } = Simulation;
  vi.spyOn(Simulation, 'create').mockImplementation((...args) => {
    const made = create(...args);
    Object.assign(made.data, { tick: start, time: start * TICK_MS });
    return made;
  });
  const { adopt } = Duplex.prototype;
  vi.spyOn(Duplex.prototype, 'adopt').mockImplementation(function (link, opened) {
    link.nextNumber = start;
    link.outbox.nextIndex = start;
    link.inbox.delivered = start;
    adopt.call(this, link, opened);
  });
}

test.for([16, 31, 32])('play goes on as ticks, input ids, packets and chunks count past 2^%i', async (bits) => {
  const start = 2 ** bits - 60;
  countFrom(start);
  const { game, server } = swarm(10);
  const { clock, play } = await simulated(game);
  const { seat, session, wire } = await play({ latencyMs: 20, loss: 0.1 });
  seat.inputs.lastId = start;
  wire.breakSocket();
  const counters = () => [seat.tick, seat.inputs.lastId, wire.link.window.newest, wire.link.inbox.delivered];
  expect(Math.max(...counters())).toBeLessThan(2 ** bits);
  const flow = traffic(seat, clock);
  await flow.run(4000);
  wire.set({ latencyMs: 20 });
  await clock.run(1000);
  expect(Math.min(...counters())).toBeGreaterThan(2 ** bits);
  expect([session.stats.link, server.presence]).toEqual(['udp', []]);
  expect(server.applied).toEqual(flow.sent());
  expect(flow.results).toEqual(flow.sent().map(() => true));
  expect(flow.heard).toEqual(flow.consecutive());
  expect(flow.heard.at(-1)).toBe(seat.tick);
  expect(server.world.tick - seat.tick).toBeLessThanOrEqual(1);
});
