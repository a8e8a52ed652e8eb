import { expect, test } from 'vitest';
import { PIECE_BYTES, Pieces, piecesOf } from '../../src/wire/messages/pieces.js';
import library from '../fixtures/library.js';
import { simulated } from '../support/in-memory/simulated.js';

const SLOW = { bytesPerSecond: 50_000, latencyMs: 30 };
const PAGES = 5000;

test.for(['websocket', 'udp'] as const)('5 MB of first state load at 50 kB/s on %s, with progress', async (link) => {
  const { connect, settled, clock, log } = await simulated(library);
  const waits = [];
  const { session } = await connect(SLOW, link, undefined, { onWait: (wait) => waits.push(wait) });
  // A link opens only once there is a seat.
  await settled(session.play(library, { options: { pages: 0 } }));
  await clock.run(2000);
  expect(session.stats.link).toBe(link);
  const began = clock.now();
  const seat = await settled(session.play(library, { options: { pages: PAGES } }));
  expect(seat.state.pages).toHaveLength(PAGES);
  expect(clock.now() - began).toBeLessThan(125_000);

  const [first, last] = [waits[0], waits.at(-2)];
  expect(first).toEqual({ code: 'loading', message: 'Loading… 0%', received: PIECE_BYTES, total: last.total });
  expect([last.message, last.total > 5_000_000, waits.at(-1)]).toEqual(['Loading… 99%', true, undefined]);

  // It catches up on what has happened meanwhile, with no second load.
  await clock.run(45_000);
  expect(seat.time).toBeGreaterThan(clock.now() - began - 1500);
  expect(session.stats.bytesReceived).toBeLessThan(7_000_000);
  expect([seat.status, session.stats.link, log().includes('disconnected')]).toEqual(['playing', link, false]);
});

test('a player whose state is loading is away once, and not between each of their pings', async () => {
  const { connect, settled, clock, services } = await simulated(library);
  const { session } = await connect(SLOW, 'websocket');
  const seat = await settled(session.play(library, { options: { pages: 1000 } }));
  await clock.run(10_000);
  expect([seat.state.globals.absences, [...services.sessions].length]).toEqual([1, 1]);
});

test('a client that only listens lets the server hear from it', async () => {
  const { connect, settled, clock } = await simulated(library);
  const { session } = await connect({}, 'websocket');
  await settled(session.play(library, { options: { pages: 0 } }));
  const { bytesSent } = session.stats;
  await clock.run(4500);
  const afterOne = session.stats.bytesSent;
  // Each look at the stats sends one ping of its own, of at most 26 bytes.
  expect(afterOne - bytesSent).toBeGreaterThan(26);
});

test.for(['é'.repeat(PIECE_BYTES + 1), Uint8Array.from({ length: 2 * PIECE_BYTES }, (_, i) => i % 251)])(
  'pieces make their message again',
  (message) => {
    const pieces = new Pieces();
    for (let i = 0; i < 2; i++)
      expect(Array.from(piecesOf(message), (piece) => pieces.add(piece)).filter(Boolean)).toEqual([message]);
  },
);

test.for([[0xfc], [0xfc, 0, 0, 0, 1], [0xfc, 0, 0, 0, 1, 7, 7], [0xfc, 255, 255, 255, 255, 7]])(
  'the piece %j is malformed',
  (bytes) => {
    expect(() => new Pieces().add(Uint8Array.from(bytes))).toThrow('A piece does not fit');
  },
);
