import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, ledgers, operatorOn, throughRestart } from '../fixtures/ledger.js';
import { serverHere, serverProcess } from '../support/process/servers.js';
import { damage, editSnapshots, recordsIn, savedCount, scoresIn, sql } from '../support/stored.js';

/** Two worlds, and five inputs in the first, on a server that has been killed. */
async function crashed() {
  const games = ledgers({});
  const server = await serverProcess(...games.flags);
  const operator = await operatorOn(server);
  await operator.run('ledger');
  await operator.run('ledger');
  const seat = await operator.join(1);
  await add(seat, 5);
  await server.stop();
  async function recover() {
    const next = await serverHere({ games: games.paths, data: server.data });
    const session = await operatorOn(next);
    const worlds = (await session.worlds()).map(({ id }) => id);
    const globals = worlds.includes(1) && { ...(await session.join(1, { spectate: true })).state.globals };
    await next.close();
    return { log: next.log(), worlds, globals };
  }
  return { ...server, seat, account: operator.account.id, recover };
}

test.each(['damaged', 'missing'])('a journal with a %s record recovers to the one before, and says so', async (how) => {
  const { data, account, recover } = await crashed();
  const { seq } = sql(data, 'select seq from scores order by seq')[3];
  if (how === 'damaged') damage(data, 1, seq);
  else sql(data, 'delete from journal where world_id = 1 and seq = ?', seq);
  const { log, globals } = await recover();
  expect(log).toContain(`damaged at record ${seq}. It recovers to its last good record, ${seq - 1}`);
  expect(globals.total).toBe(3);
  expect([scoresIn(data, 1), savedCount(data, account)]).toEqual([3, 3]);
  expect(await recover()).toMatchObject({ log: expect.not.stringContaining('damaged'), globals: { total: 3 } });
});

test('a world that is left with only its first snapshot is started again', async () => {
  const { data, account, recover } = await crashed();
  damage(data, 1, 2);
  expect((await recover()).globals).toMatchObject({ starts: 1, total: 0 });
  expect(savedCount(data, account)).toBe(0);
});

test('a damaged checkpoint costs nothing', async () => {
  const { data, again, seat, recover } = await crashed();
  const second = await throughRestart([seat], () => serverProcess(...again));
  await add(seat);
  await second.stop();
  damage(data, 1, recordsIn(data, 1).findLast(({ kind }) => kind === 'checkpoint').seq);
  expect(await recover()).toMatchObject({ log: expect.stringContaining('is damaged'), globals: { total: 6 } });
});

test.each([
  ['no good snapshot', (data) => damage(data, 1, 1)],
  ['format 99', (data) => editSnapshots(data, 1, (snapshot) => ({ ...snapshot, format: 99 }))],
])('a world with %s is set aside, and the others recover', async (reason, spoil) => {
  const { data, recover } = await crashed();
  spoil(data);
  const { log, worlds } = await recover();
  expect(log).toMatch(new RegExp(`World 1 .* is set aside.*${reason}`));
  expect(worlds).toEqual([2]);
});

test.each([
  ['torn', (path) => truncateSync(path, statSync(path).size - 1000)],
  ['overwritten', (path) => writeFileSync(path, readFileSync(path).fill(0xa5, statSync(path).size - 1000))],
])('a database log whose end is %s recovers to its last good commit, and says so', async (_how, spoil) => {
  const { data, recover } = await crashed();
  spoil(join(data, 'tickwell.db-wal'));
  const { log, globals } = await recover();
  expect(log).toContain('torn or damaged write');
  expect(globals.total).toBe(4);
  expect(scoresIn(data, 1)).toBe(4);
});

test('a database log whose header is damaged is not dropped in silence', async () => {
  const { data, recover } = await crashed();
  const path = join(data, 'tickwell.db-wal');
  writeFileSync(path, readFileSync(path).fill(0xa5, 16, 24));
  expect((await recover()).log).toContain('torn or damaged write');
});

test('a whole journal draws no warning', async () => {
  const { recover } = await crashed();
  expect(await recover()).toMatchObject({ log: expect.not.stringContaining('damaged'), globals: { total: 5 } });
});
