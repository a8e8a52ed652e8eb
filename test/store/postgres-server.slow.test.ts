import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, answering, ledgers, playerOn, throughRestart } from '../fixtures/ledger.js';
import { faultyWire } from '../support/in-memory/faulty-wire.js';
import { scratchFolder, serverProcess, tickwell } from '../support/process/servers.js';
import { postgresForFile, runSql } from '../support/services/postgres.js';
import { until } from '../support/until.js';

const database = postgresForFile();
const scoresIn = async (url: string) => (await runSql(url, 'select count(*) as n from scores'))[0].n;

test('a killed server comes back from PostgreSQL alone, and its world replays', async (context) => {
  const { postgres, url } = await database(context);
  const first = await serverProcess(...ledgers({}).flags, '--database', url);
  const { seat } = await playerOn(first);
  await add(seat, 5);
  await first.stop();
  const second = await throughRestart([seat], () => serverProcess(...first.again, '--data', scratchFolder()));
  await answering(seat);
  await add(seat, 2);
  expect([seat.state.globals.total, await scoresIn(url)]).toEqual([7, 7]);
  expect(second.log()).toContain('Recovered 1 of 1');
  expect(second.log()).toContain(`Data in postgres://127.0.0.1:${postgres.port}/tickwell_`);
  expect(second.log()).not.toContain(postgres.password);
  expect(existsSync(join(first.data, 'tickwell.db'))).toBe(false);
  expect((await tickwell('replay', '1', '--database', url).exited).stdout).toMatch(/state hashes match/);
});

test('nothing acknowledged is lost, and no score doubled, when PostgreSQL restarts under play', async (context) => {
  const { postgres, url } = await database(context);
  const server = await serverProcess(...ledgers({}, { id: 'ticking', tickMs: 20 }).flags, '--database', url);
  const seats = [(await playerOn(server)).seat, (await playerOn(server, 'ticking')).seat];
  const counts = [0, 0];
  let playing = true;
  const play = seats.map(async (seat, i) => {
    while (playing) {
      if ((await seat.send('add')).ok) counts[i]++;
      else await answering(seat);
    }
  });
  const playsOn = (from = [...counts]) => until(() => counts.every((count, i) => count > from[i] + 5));
  for (const mode of ['immediate', 'fast'] as const) {
    await playsOn();
    await postgres.restart(mode);
  }
  await playsOn();
  playing = false;
  await Promise.all(play);
  await until(async () => (await scoresIn(url)) >= counts[0] + counts[1]);
  await server.stop();
  await throughRestart(seats, () => serverProcess(...server.again));
  expect(seats.map((seat) => seat.state.globals.total)).toEqual(counts);
  expect(await scoresIn(url)).toBe(counts[0] + counts[1]);
});

test('a score counts once when its commit goes through unanswered, and a long outage follows', async (context) => {
  const { postgres, url } = await database(context);
  const wire = await faultyWire(url);
  const server = await serverProcess(...ledgers({}).flags, '--database', wire.url);
  const { seat } = await playerOn(server);
  wire.breakCommit('"scores"', 'answer', 'down');
  const sent = seat.send('add');
  await until(() => server.log().includes('is paused: its journal cannot be written (PostgreSQL cannot be reached'));
  expect(await scoresIn(url)).toBe(1);
  wire.state = 'up';
  await until(() => server.log().includes('is durable again'));
  await sent;
  await answering(seat);
  await add(seat);
  expect([seat.state.globals.total, await scoresIn(url)]).toEqual([2, 2]);
  expect(await runSql(url, 'select total from standings')).toEqual([{ total: 2 }]);
  expect(server.log()).not.toContain(postgres.password);
});

test('a database that cannot be used gets one clear line, without the password', async (context) => {
  const { postgres, url } = await database(context);
  const refused = async (given: string, reason: RegExp) => {
    const { code, stderr } = await tickwell('replay', '--database', given).exited;
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringMatching(reason)]]);
    expect(stderr).not.toMatch(new RegExp(`hunter|${postgres.password}`));
  };
  const newer = await postgres.newDatabase();
  await runSql(newer, 'create table kysely_migration as select generate_series(1, 999)');
  const wire = await faultyWire(url);
  wire.cut();
  await refused(url.replace('postgres:', 'mysql:'), /--database must be a URL such as postgres:/);
  await refused(url.replace(postgres.password, '12/hunter'), /--database is not a valid URL.*percent-encode/);
  await refused(url.replace(postgres.password, 'hunter'), /Cannot open postgres:.*password authentication failed/);
  await refused(`${url}x`, /database "tickwell_\d+x" does not exist/);
  await refused(url, /holds no Tickwell data/);
  await refused(newer, /from a newer Tickwell/);
  await refused(await postgres.newDatabase("encoding 'LATIN1' template template0"), /encoding is LATIN1/);
  await refused(wire.url, /Cannot open postgres:\/\/127.0.0.1:\d+\/tickwell_\d+: .*Check that PostgreSQL runs there/);
});
