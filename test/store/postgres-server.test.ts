import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, answering, ledgers, playerOn, throughRestart } from '../durability/ledger.js';
import { postgresForFile, runSql } from '../rig/postgres.js';
import { scratchFolder, serverProcess, tickwell } from '../rig/servers.js';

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
