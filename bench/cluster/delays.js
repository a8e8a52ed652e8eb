import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '../../dist/client/node.js';
import { decodeSnapshot } from '../../dist/world/journal/records.js';
import { runSql } from '../../scripts/throwaway/postgres.js';
import { gather } from '../clients/crowd.js';
import { onSite, until } from './site.js';

const ROUND_TRIPS = 1000;
const TICK_MS = 40;
/** Longer than the snapshot interval, so that worlds are killed at every distance from their last snapshot. */
const PLAY_MS = 12_000;

const source = (tickMs) => `import { defineGame, t } from 'tickwell';
export default defineGame({
  id: 'bench', name: 'Bench', tickMs: ${tickMs}, seats: { max: 1 },
  globals: { moves: t.int() }, tables: { dots: t.table({ at: t.int() }) }, inputs: { move: {} },
}).rules({
  start(world) { for (let i = 0; i < 10; i++) world.tables.dots.add({ at: i }); },
  tick(world) { for (const dot of world.tables.dots) dot.at++; },
  on: { move(world) { world.globals.moves++; } },
});`;

/** From an input to its answer, which comes in the next tick or, in a world whose ticks are far apart, at once. */
export function roundTrips(isCluster, inTicks) {
  return onSite(source(inTicks ? TICK_MS : 1000), async ({ start }) => {
    if (isCluster) await start('host');
    const session = await connect((await start(isCluster ? 'gateway' : undefined)).url, { link: 'websocket' });
    const seat = await session.play('bench');
    const answers = [];
    for (let i = 0; i < ROUND_TRIPS; i++) {
      const began = performance.now();
      answers.push(seat.send('move').then(() => performance.now() - began));
      if (!inTicks) await answers[i];
      // In ticks, inputs are sent at every moment of one, whenever the answers come.
      await sleep(inTicks ? 7 : 15);
    }
    const times = (await Promise.all(answers)).sort((a, b) => a - b);
    session.close();
    return { median: times[ROUND_TRIPS / 2], p99: times[ROUND_TRIPS * 0.99] };
  });
}

/** Kills a host, drains the next, and kills a gateway, under this many ticking worlds with a client each. */
export function interruptions(worlds) {
  return onSite(source(TICK_MS), async ({ start, tickwell, database }) => {
    const first = await start('host');
    const gateway = await start('gateway');
    await start('gateway');
    const clients = await gather(worlds, async () => {
      const session = await connect(gateway.url, { link: 'websocket' });
      const client = { session, seat: await session.play('bench'), frameAt: performance.now(), longestGap: 0 };
      client.seat.onFrame(() => {
        client.longestGap = Math.max(client.longestGap, performance.now() - client.frameAt);
        client.frameAt = performance.now();
      });
      return client;
    });
    /** The longest that any client goes without a frame, from `action` until all have had one since it and `isOver`. */
    async function longestGap(action, isOver) {
      const epochs = clients.map(({ seat }) => seat.notice.epoch);
      for (const client of clients) client.longestGap = 0;
      await action();
      await until('play to go on', () => clients.every((client, i) => isOver(client, epochs[i])));
      await sleep(500);
      return Math.max(...clients.map((client) => client.longestGap));
    }
    const hasMoved = ({ seat }, epoch) => seat.notice.epoch > epoch;

    const second = await start('host');
    await sleep(PLAY_MS);
    let seen;
    let lastRecords;
    const failover = await longestGap(async () => {
      first.kill();
      await sleep(1000);
      seen = new Map(clients.map(({ seat }) => [seat.world, seat.time]));
      lastRecords = await runSql(database, 'select world_id, max(seq) as seq from journal group by 1');
    }, hasMoved);
    let lost = 0;
    // A recovery's first record is a snapshot of the world as it resumed.
    const ids = [lastRecords.map(({ world_id }) => world_id), lastRecords.map(({ seq }) => seq)];
    const resumed = `select distinct on (world_id) journal.* from journal
      join unnest($1::bigint[], $2::bigint[]) as last (id, seq) on world_id = id and journal.seq > last.seq
      where kind <> 'steps' order by world_id, journal.seq`;
    for (const record of await runSql(database, resumed, ids))
      lost = Math.max(lost, seen.get(record.world_id) - decodeSnapshot(record).state.time);

    await start('host');
    await sleep(2000);
    let drainMs;
    let pause;
    const drain = await longestGap(async () => {
      const began = performance.now();
      const draining = tickwell('drain', '--data', second.data);
      await draining.ended;
      pause = Number(/at most (\d+) ms/.exec(draining.output)[1]);
      drainMs = performance.now() - began;
    }, hasMoved);

    let killedAt;
    const resume = await longestGap(
      () => {
        gateway.kill();
        killedAt = performance.now();
      },
      ({ frameAt }) => frameAt > killedAt + 100,
    );
    for (const { session } of clients) session.close();
    return { failover, lost, pause, drain, drainMs, resume };
  });
}
