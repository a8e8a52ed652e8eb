import { expect, test } from 'vitest';
import { add, answering, ledgers } from '../fixtures/ledger.js';
import { workersOf } from '../support/process/children.js';
import { sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { clustersForFile, LONG_LEASE } from './setup.js';

const newCluster = clustersForFile();

test("a gateway's socket workers share a world of another node, and one may die", {
  timeout: 300_000,
}, async (context) => {
  const { start } = await newCluster(context, [...ledgers({ tickMs: 20 }).flags, ...LONG_LEASE]);
  await start('owner', 'host');
  const gateway = await start('gateway', 'gateway', '--gateways', '2');
  const sessions = [await sessionOn(gateway, { link: 'auto' }), await sessionOn(gateway, { link: 'auto' })];
  const seats = [await sessions[0].play('ledger')];
  seats.push(await sessions[1].join(seats[0].world));
  await until(() => sessions.every(({ stats }) => stats.link === 'udp'));
  for (const seat of seats) await add(seat, 2);

  process.kill(workersOf(gateway)[0], 'SIGKILL');
  await until(() => gateway.log().includes('A socket worker died'));
  for (const seat of seats) await answering(seat);
  for (const seat of seats) await add(seat);
  expect(seats.map(({ player, mine }) => [player, mine.sums[0].count])).toEqual([
    [1, 3],
    [2, 3],
  ]);
});
