import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { add, ledgers, playerOn } from '../fixtures/ledger.js';
import { faultyWire } from '../support/in-memory/faulty-wire.js';
import { sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { clustersForFile, LONG_LEASE } from './setup.js';

const newCluster = clustersForFile();
const LONG = { timeout: 300_000 };

/** Room 1 turns everyone away, and `other` counts the players who are away. */
const GAME = {
  tickMs: 20,
  schema: 'seats: { max: 8, silenceMs: 1000 }, queue: { size: 2 }, options: { room: t.int().default(0) },',
  join: "if (world.options.room === 1) world.kick(player, 'Closed');",
  rules: 'away(world) { world.globals.other++; }, back(world) { world.globals.other--; },',
};

const LIBRARY = fileURLToPath(new URL('../fixtures/library.ts', import.meta.url));

/** A session that does not come back once its wire is cut. */
async function fragile(node) {
  const wire = await faultyWire(node.url);
  return { wire, session: await sessionOn(wire, { reconnectMs: 0 }) };
}

test('seats and places in the queue are taken back through another node', LONG, async (context) => {
  const { start } = await newCluster(context, [...ledgers(GAME).flags, ...LONG_LEASE]);
  const [one, two] = [await start('n1'), await start('n2')];
  const { wire, session } = await fragile(one);
  const seat = await session.play('ledger', { private: true });
  const { token } = session;
  await add(seat, 2);
  await expect(session.play('ledger', { options: { room: 1 } })).rejects.toThrow('Join refused: Closed');
  expect(seat.status).toBe('playing');

  const witness = await (await sessionOn(two)).join(seat.invite);
  const waits = [];
  const onProgress = ({ waitedMs }) => waits.push(waitedMs);
  session.queue('ledger', { onProgress }).catch(() => {});
  await until(() => waits.at(-1) > 900);
  wire.state = 'silent';
  await until(() => witness.state.globals.other === 1);
  expect(one.log()).not.toContain('disconnected');
  wire.cut();

  const again = await sessionOn(two, { token });
  const back = await again.resume();
  expect([back.world, back.player, back.mine.sums[0].count]).toEqual([seat.world, seat.player, 2]);
  await until(() => witness.state.globals.other === 0);
  waits.length = 0;
  again.queue('ledger', { onProgress }).catch(() => {});
  expect(await until(() => waits[0])).toBeGreaterThan(900);

  const stale = await sessionOn(one, { token });
  const retaking = stale.ask('join', { world: seat.invite, resume: true, yields: true });
  await expect(retaking).rejects.toMatchObject({ code: 'replaced' });

  const host = await fragile(one);
  const { world, invite } = await host.session.play('ledger', { private: true });
  host.wire.cut();
  await until(() => one.log().match(/disconnected/g).length === 2);
  // The owner tells every node of its changes before it answers a question.
  await (await sessionOn(two)).join(invite, { spectate: true });
  expect((await (await sessionOn(two, { token: host.session.token })).play('ledger')).world).toBe(world);
});

test('a world that has failed over waits for its players, and then goes on', LONG, async (context) => {
  const { start } = await newCluster(context, ledgers(GAME).flags);
  const host = await start('h1', 'host');
  const gateway = await start('g1', 'gateway');
  const { seat } = await playerOn(gateway);
  const lost = await start('g2', 'gateway');
  await (await fragile(lost)).session.play('ledger');
  await start('h2', 'host');
  await Promise.all([host.stop(), lost.stop()]);
  await until(() => seat.paused && !seat.isLoading);
  const { tick } = seat;
  await add(seat);
  expect([seat.paused, seat.tick]).toEqual([expect.stringContaining('waits a moment'), tick]);
  await until(() => !seat.paused && seat.tick > tick);
});

test('5 MB of first state load through a gateway on another node, with progress', LONG, async (context) => {
  const { start } = await newCluster(context, ['--games', LIBRARY, ...LONG_LEASE]);
  await start('h1', 'host');
  const waits = [];
  const session = await sessionOn(await start('g1', 'gateway'), { onWait: (wait) => waits.push(wait) });
  expect((await session.play('library', { options: { pages: 5000 } })).state.pages).toHaveLength(5000);
  expect(waits.at(-2)).toMatchObject({ code: 'loading', message: 'Loading… 99%' });
});
