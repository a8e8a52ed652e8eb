import { expect, test } from 'vitest';
import { MAX_DATAGRAM_BYTES } from '../../src/link/packet.js';
import { simulated } from '../support/in-memory/simulated.js';
import { swarm, TICK_MS, traffic } from './swarm.js';

const ONE_WAY_MS = 75;
const SECONDS = Number(process.env.NETCODE_SECONDS ?? 60);

const total = (datagrams) => datagrams.reduce((sum, { length }) => sum + length, 0);
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** Plays for a while, checks that every input and event came exactly once, and returns the figures. */
async function measure(name, conditions, link = 'udp') {
  const { game, server } = swarm();
  const { clock, play } = await simulated(game);
  const { seat, session, wire } = await play({ latencyMs: ONE_WAY_MS, ...conditions }, link);
  const flow = traffic(seat, clock);
  const ages = [];
  // The moment of tick 0, so that an age counts the time since the tick as well as the ticks since.
  const { tick } = server.world;
  while (server.world.tick === tick) await clock.run(1);
  const began = clock.now() - server.world.time;
  await clock.run(7);
  const before = { datagrams: wire.received.length, messages: session.stats.bytesReceived };
  await flow.run(SECONDS * 1000, () => ages.push(clock.now() - began - seat.time));
  const ticks = (SECONDS * 1000) / TICK_MS;
  const datagrams = wire.received.slice(before.datagrams);
  const figures = {
    p50: percentile(ages, 0.5),
    p99: percentile(ages, 0.99),
    bytes: total(datagrams) / ticks,
    packets: datagrams.length / ticks,
    messageBytes: (session.stats.bytesReceived - before.messages) / ticks,
    loss: session.stats.loss,
    roundTripMs: session.stats.roundTripMs,
  };
  await clock.run(20_000);
  expect(session.stats.link).toBe(link);
  expect(server.applied).toEqual(flow.sent());
  expect(flow.results).toEqual(flow.sent().map(() => true));
  expect(flow.heard.length).toBeGreaterThan(ticks);
  expect(flow.heard).toEqual(flow.consecutive());
  if (process.env.NETCODE_SECONDS)
    process.stderr.write(`${name}: ${JSON.stringify(figures, (_key, value) => value.toFixed?.(2) ?? value)}\n`);
  return figures;
}

test('at 150 ms and 10% loss, state stays fresh for at most 3.5 times the bytes of a clean link', async () => {
  const clean = await measure('clean', {});
  const lossy = await measure('10% independent', { loss: 0.1 });
  // A clean link sends each frame once: one packet a tick, with 27 bytes of seal and at most 16 of its own fields.
  expect(clean.packets).toBeCloseTo(1, 2);
  expect(clean.bytes).toBeLessThan(clean.messageBytes + 27 + 16);
  expect(clean).toMatchObject({ loss: 0, roundTripMs: expect.closeTo(150, -1) });
  expect(lossy.p99).toBeLessThanOrEqual(ONE_WAY_MS + 4 * TICK_MS);
  expect(lossy.bytes / clean.bytes).toBeLessThanOrEqual(3.5);
  expect(lossy.loss).toBeGreaterThan(0.04);
});

test('under loss in bursts, with jitter and reordering, all still arrives once', async () => {
  const bursts = await measure('10% in bursts of 4', { loss: 0.1, burst: 4 });
  const stream = await measure('10% independent, WebSocket', { loss: 0.1 }, 'websocket');
  await measure('10%, jitter, reordering', { loss: 0.1, jitterMs: 30, reorder: 0.05, duplicates: 0.05 });
  expect(bursts.p50).toBeLessThan(stream.p50);
});

test('after 1 s of latency with 25% loss and 25% duplicates, the state converges', async () => {
  const { game, server } = swarm();
  const { clock, play, drops } = await simulated(game);
  const { seat, session, wire } = await play({ latencyMs: 20 });
  // With the socket gone, the link has to see it through alone.
  wire.breakSocket();
  await clock.run(1000);
  const flow = traffic(seat, clock);
  wire.set({ latencyMs: 1000, loss: 0.25, duplicates: 0.25 });
  await flow.run(30_000);
  seat.send('freeze');
  wire.set({ latencyMs: 20 });
  await clock.run(10_000);
  const rounded = ({ id, x, y }) => ({ id, x: Math.round(x * 4) / 4, y: Math.round(y * 4) / 4 });
  expect(seat.state.dots.toSorted((a, b) => a.id - b.id)).toEqual([...server.world.tables.dots].map(rounded));
  expect(server.world.tick - seat.tick).toBeLessThanOrEqual(1);
  expect([session.stats.link, server.presence]).toEqual(['udp', []]);
  expect(server.applied).toEqual(flow.sent());
  expect(flow.heard).toEqual(flow.consecutive());
  expect(drops.replayed).toBeGreaterThan(50);
});

test('large messages cross in fragments, both ways, through loss', async () => {
  const { clock, play, settled } = await simulated(swarm(3000).game);
  const { seat, wire } = await play({ latencyMs: 20, loss: 0.1, reorder: 0.1 });
  const note = 'ü€'.repeat(10_000);
  expect(await settled(seat.send('write', { note }))).toEqual({ ok: true });
  await clock.run(500);
  expect(seat.state.globals.note).toBe(note);
  const longest = Math.max(...[...wire.sent, ...wire.received].map(({ length }) => length));
  expect(longest).toBeGreaterThan(1100);
  expect(longest).toBeLessThanOrEqual(MAX_DATAGRAM_BYTES);
});

// A link that did not back off would send twice what gets through. The least window is two datagrams a round trip, so
// with no queue to lengthen it, the round trip must be long for that to be below this game's traffic.
test.for([
  ['a long queue', { latencyMs: 30, queueMs: 3000 }, 1.1],
  ['a short queue', { latencyMs: 150, queueMs: 100 }, 1.5],
])('behind a bottleneck with %s, the link backs off and the state stays recent', async ([, path, excess]) => {
  const { latencyMs } = path;
  const { game, server } = swarm(400);
  const { clock, play } = await simulated(game);
  const { seat, wire } = await play({ latencyMs });
  wire.breakSocket();
  const rate = async (ms) => {
    const from = wire.received.length;
    await clock.run(ms);
    return total(wire.received.slice(from)) / (ms / 1000);
  };
  const wanted = await rate(2000);
  const flow = traffic(seat, clock);
  const bytesPerSecond = wanted / 2;
  wire.set({ ...path, bytesPerSecond });
  await clock.run(10_000);
  expect(await rate(30_000)).toBeLessThan(bytesPerSecond * excess);
  expect(server.world.time - seat.time).toBeLessThan(6000);
  wire.set({ latencyMs: 30 });
  await clock.run(10_000);
  expect(server.world.tick - seat.tick).toBeLessThanOrEqual(1);
  expect(flow.heard).toEqual(flow.consecutive());
});
