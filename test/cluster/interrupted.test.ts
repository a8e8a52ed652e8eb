import { expect, test } from 'vitest';
import { operatorOn } from '../fixtures/ledger.js';
import { hostsOf } from '../support/process/children.js';
import { freeze } from '../support/process/freeze.js';
import { gameFile, sessionOn } from '../support/process/servers.js';
import { holdLocks } from '../support/services/postgres.js';
import { until } from '../support/until.js';
import { clustersForFile } from './setup.js';

// Commands that are under way when a node loses its worlds.

const newCluster = clustersForFile();
const LOST = 'has lost its lease and its worlds';

/** It has no `admit`, so a join gets as far as its saved data without the host. */
const GAME = `import { defineGame, t } from 'tickwell';
export default defineGame({ id: 'g', name: 'G', seats: { max: 2 }, saved: { count: t.int() }, inputs: { add: {} } })
  .rules({ on: { add() {} } });`;

test('a join and a kill that wait for a host are asked again, and succeed', async (context) => {
  const { start, sql } = await newCluster(context, ['--games', gameFile(GAME)]);
  const node = await start('n1');
  const [operator, session] = [await operatorOn(node), await sessionOn(node)];
  const [joined, killed] = [await operator.run('g'), await operator.run('g')];
  const wake = freeze(...hostsOf(node));
  const answers = Promise.all([session.join(joined.id), operator.kill(killed.id)]);
  await until(async () => (await sql('select from saved_holders, worlds where ended_at is not null')).length);
  await sql('delete from nodes');
  await until(() => node.log().includes(LOST));
  wake();
  const [seat] = await answers;
  expect(await seat.send('add')).toEqual({ ok: true });
  expect((await operator.worlds()).map(({ id }) => id)).toEqual([joined.id]);
});

test('a join that wakes with its node unseats nobody from the world that they have gone on to', async (context) => {
  const { start, sql, url } = await newCluster(context, ['--games', gameFile(GAME)]);
  const [sleeper, gateway] = await Promise.all([start('sleeper', 'host'), start('g', 'gateway')]);
  const [operator, session] = [await operatorOn(gateway), await sessionOn(gateway)];
  const [first, second] = [await operator.run('g'), await operator.run('g')];
  const other = await start('other', 'host');

  const lock = await holdLocks(url, 'lock table saved_holders');
  const joining = session.join(first.id);
  await lock.untilAwaited();
  const wake = freeze(sleeper.child.pid, ...hostsOf(sleeper));
  await lock.commit();
  await joining;
  const seat = await session.join(second.id);
  const logged = other.log().length;
  wake();
  await until(() => sleeper.log().includes(LOST) && other.log().includes('Node sleeper is in reach', logged));

  // A drain is a round of questions between the two, which ends after any that the old join could ask.
  await other.stop('SIGTERM');
  await until(async () => seat.status === 'closed' || (await seat.send('add')).ok);
  expect(seat.status).toBe('playing');
  expect(await sql('select world_id from saved_holders')).toEqual([{ world_id: second.id }]);
});
