import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { LINK_TIMEOUT_MS } from '../../src/link/link.js';
import { simulated } from '../support/in-memory/simulated.js';
import { swarm, traffic } from './swarm.js';

const NEAR = { latencyMs: 20 };
const total = (datagrams) => datagrams.reduce((sum, { length }) => sum + length, 0);

async function playing(link?) {
  const { game, server } = swarm(10);
  const sim = await simulated(game);
  const client = await sim.play(NEAR, link);
  const statuses = [];
  client.seat.onStatus((status) => statuses.push(status));
  const flow = traffic(client.seat, sim.clock);
  const expectUnbroken = async () => {
    await sim.clock.run(1000);
    expect([statuses, server.presence]).toEqual([[], []]);
    expect(server.applied).toEqual(flow.sent());
    expect(flow.heard).toEqual(flow.consecutive());
    expect(server.world.tick - client.seat.tick).toBeLessThanOrEqual(1);
  };
  return { ...sim, ...client, server, statuses, flow, expectUnbroken };
}

test('a busy server keeps play on the socket, and grants the link once it has room', async () => {
  const { game } = swarm(10);
  const { clock, connect, settled, gateway } = await simulated(game);
  gateway.links.isBusy = () => true;
  const { session } = await connect(NEAR);
  const seat = await settled(session.play(game));
  await clock.run(8000);
  expect([session.stats.link, seat.status]).toEqual(['websocket', 'playing']);
  gateway.links.isBusy = () => false;
  await clock.run(8000);
  expect(session.stats.link).toBe('udp');
});

test('play starts on the socket, and stays there when UDP is blocked', async () => {
  const { game, server } = swarm(10);
  const { clock, connect, settled } = await simulated(game);
  const { session, wire } = await connect(NEAR);
  wire.blocked.up = true;
  const seat = await settled(session.play(game));
  const flow = traffic(seat, clock);
  await flow.run(8000);
  expect(session.stats).toMatchObject({ link: 'websocket', roundTripMs: expect.closeTo(40, -1) });
  wire.blocked.up = false;
  await flow.run(8000);
  await clock.run(500);
  expect(session.stats.link).toBe('udp');
  expect(server.applied).toEqual(flow.sent());
  expect(flow.heard).toEqual(flow.consecutive());
});

test.for(['up', 'down', 'up and down'])('play falls back to the socket unnoticed when UDP is cut %s', async (ways) => {
  const { wire, session, seat, server, flow, expectUnbroken } = await playing();
  await flow.run(500);
  for (const way of ways.split(' and ')) wire.blocked[way] = true;
  let oldest = 0;
  await flow.run(7000, () => (oldest = Math.max(oldest, server.world.time - seat.time)));
  expect(session.stats.link).toBe('websocket');
  expect(oldest).toBeLessThan(1000);
  await expectUnbroken();
});

test('the link follows a client whose address changes, and outlives its socket', async () => {
  const { wire, session, flow, expectUnbroken } = await playing();
  await flow.run(500);
  wire.blocked = { up: true, down: true, socket: true };
  await flow.run(2000);
  wire.move();
  wire.blocked = { up: false, down: false, socket: true };
  await flow.run(3000);
  wire.breakSocket();
  await flow.run(12_000);
  expect(session.stats.link).toBe('udp');
  await expectUnbroken();
});

test.for([
  ['udp', 1000],
  ['udp', 60_000],
  ['websocket', 60_000],
])('a hidden tab on %s stays connected, though its timers fire once in %i ms', async ([link, grainMs]) => {
  const { clock, wire, session, flow, expectUnbroken } = await playing(link);
  wire.timerGrainMs = grainMs;
  await clock.run(125_000);
  wire.timerGrainMs = 0;
  await flow.run(500);
  expect(session.stats.link).toBe(link);
  await expectUnbroken();
});

test('both ends know of a dead link within its timeout, and the seat is taken back', async () => {
  const { clock, wire, seat, server, statuses } = await playing();
  const { player } = seat;
  wire.breakSocket();
  await clock.run(2000);
  wire.blocked = { up: true, down: true, socket: true };
  await clock.run(LINK_TIMEOUT_MS - 1200);
  expect([statuses, server.presence]).toEqual([[], []]);
  await clock.run(1300);
  expect([statuses, server.presence]).toEqual([['reconnecting'], ['away']]);
  await clock.run(25_000);
  wire.blocked = { up: false, down: false, socket: false };
  await clock.run(3000);
  expect([statuses, server.presence, seat.player]).toEqual([['reconnecting', 'playing'], ['away', 'back'], player]);
  expect(server.world.players.info(player).connected).toBe(true);
});

test.for(['udp', 'websocket'])('an idle client on %s knows within 8 s that the network has gone', async (link) => {
  const { clock, wire, statuses } = await playing(link);
  await clock.run(3000);
  wire.blocked = { up: true, down: true, socket: true };
  await clock.run(8100);
  expect(statuses).toEqual(['reconnecting']);
});

test('a seat is held for 30 s and no longer', async () => {
  const { clock, wire, seat, server, play } = await playing('websocket');
  await play(NEAR);
  wire.blocked.socket = true;
  wire.breakSocket();
  await clock.run(29_900);
  expect(server.presence).toEqual(['away']);
  await clock.run(200);
  expect(server.presence).toEqual(['away', 'leave']);
  wire.blocked.socket = false;
  await clock.run(3000);
  expect(seat.status).toBe('closed');
  expect(await seat.closed).toMatchObject({ code: 'seat-lost' });
});

test('the end of a dead connection does not end the session that resumed', async () => {
  const { clock, wire, seat, server, statuses } = await playing('websocket');
  const breakOldSocket = wire.breakSocket;
  wire.blocked.socket = true;
  await clock.run(8100);
  expect(statuses).toEqual(['reconnecting']);
  wire.blocked.socket = false;
  await clock.run(3000);
  breakOldSocket();
  await clock.run(40_000);
  expect([statuses, seat.status, server.presence]).toEqual([['reconnecting', 'playing'], 'playing', []]);
});

test('closing a session frees its seat at once, also with only a link left', async () => {
  const { clock, wire, session, server } = await playing();
  wire.breakSocket();
  await clock.run(2000);
  session.close();
  await clock.run(100);
  expect(server.presence).toEqual(['leave']);
});

test('forged, replayed, cut and oversized packets are dropped and counted, and move nothing', async () => {
  const { udp, routes, drops, wire, flow, log, expectUnbroken } = await playing();
  await flow.run(500);
  const stranger = { address: '127.0.0.2', port: 1 };
  const answers = [];
  routes.set(stranger.port, (datagram) => answers.push(datagram));
  const real = wire.sent.at(-10);
  for (let i = 5; i < real.length; i++)
    udp.receive(Buffer.from(real.map((byte, at) => (at === i ? byte ^ 1 : byte))), stranger);
  udp.receive(real.subarray(0, -1), stranger);
  udp.receive(wire.received.at(-1), stranger);
  udp.receive(real.subarray(0, 20), stranger);
  udp.receive(Buffer.concat([real, Buffer.alloc(1200)]), stranger);
  udp.receive(Buffer.concat([real.subarray(0, 1), randomBytes(60)]), stranger);
  const delivered = wire.sent.slice(0, -5);
  for (const datagram of delivered) udp.receive(datagram, stranger);
  expect(drops).toEqual({
    forged: real.length - 3,
    replayed: delivered.length,
    cut: 1,
    oversized: 1,
    unknown: 1,
    malformed: 0,
  });
  expect(answers).toEqual([]);
  expect(log()).toContain('Packets dropped since the start: 1 forged');
  await expectUnbroken();
});

test('an address that has not proved itself is never sent more bytes than it sent', async () => {
  const { clock, udp, routes, wire } = await playing();
  const spoofed = { address: '127.0.0.2', port: 1 };
  const answers = [];
  routes.set(spoofed.port, (datagram) => answers.push(datagram));
  wire.blocked.up = true;
  const from = wire.sent.length;
  for (let next = from; clock.now() < 4000; await clock.run(10)) {
    for (; next < wire.sent.length; next++) {
      udp.receive(wire.sent[next], spoofed);
      expect(total(answers)).toBeLessThanOrEqual(total(wire.sent.slice(from, next + 1)));
    }
  }
  expect(answers.length).toBeGreaterThan(10);
});

test('each link has keys of its own', async () => {
  const { udp } = await simulated(swarm(1).game);
  const grants = Array.from({ length: 50 }, () => udp.grant().grant);
  expect(new Set(grants.flatMap(({ clientKey, serverKey }) => [clientKey, serverKey])).size).toBe(100);
});
