import { expect, test } from 'vitest';
import { add, ledgers, operatorOn } from '../fixtures/ledger.js';
import { serverHere } from '../support/process/servers.js';
import { recordsIn, savedCount, sql } from '../support/stored.js';
import { until } from '../support/until.js';

/** Leaving is worth 100, so a world that leaves with a stale copy shows. */
const rules = 'leave(world, player) { world.save(player, { count: world.saved(player).count + 100 }); },';

/** Two worlds of one game, and two sessions of one account. */
async function twoWorlds(parts = {}) {
  const games = ledgers({ rules, ...parts }).paths;
  const server = await serverHere({ games });
  const sessions = [await operatorOn(server), await operatorOn(server)];
  for (const session of sessions) await session.run('ledger');
  return { server, games, sessions, saved: () => savedCount(server.data, sessions[0].account.id) };
}

test.each([undefined, 20])('saved data follows its account to another world (tickMs %s)', async (tickMs) => {
  const { sessions, saved } = await twoWorlds({ tickMs });
  const first = await sessions[0].join(1);
  await add(first, 2);
  const second = await sessions[1].join(2);
  expect(second.state.sums[0].count).toBe(102);
  expect(await first.closed).toEqual({ code: 'replaced', message: expect.stringContaining('another world') });
  await add(second);
  await second.leave();
  expect(saved()).toBe(203);
});

test('a seat that is held after a restart does not overwrite what another world saves', async () => {
  const { server, games, sessions } = await twoWorlds();
  await add(await sessions[0].join(1), 2);
  await server.close();
  const session = await operatorOn(await serverHere({ games, data: server.data }));
  await add(await session.join(2));
  await session.kill(1);
  expect(savedCount(server.data, session.account.id)).toBe(103);
});

test('of two joins at once, one keeps its seat and no save is lost', async () => {
  const { sessions, saved } = await twoWorlds();
  await Promise.allSettled([sessions[0].join(1), sessions[1].join(2)]);
  expect((await sessions[0].worlds()).map(({ players }) => players).sort()).toEqual([0, 1]);
  await sessions[0].kill(1);
  await sessions[0].kill(2);
  expect(saved()).toBe(200);
});

test('a join waits for a leave that is still on its way to the store', async () => {
  const { sessions } = await twoWorlds({ tickMs: 100 });
  void (await sessions[0].join(1)).leave();
  expect((await sessions[1].join(2)).state.sums[0].count).toBe(100);
});

test('what a save replaced is kept only while a recovery could need it', async () => {
  const { server, sessions } = await twoWorlds({ tickMs: 10, rules: 'durability: { snapshotMs: 30 },' });
  const kept = () => sql(server.data, 'select world_id from replaced_saves').map((row) => row.world_id);
  const snapshots = () => recordsIn(server.data, 1).filter(({ kind }) => kind !== 'steps').length;
  const seat = await sessions[0].join(1);
  await add(seat);
  await until(() => kept().length);
  const before = snapshots();
  await until(() => snapshots() >= before + 2);
  await add(seat);
  const other = await sessions[0].join(2);
  expect(kept()).toEqual([1]);
  await add(other);
  await other.leave();
  expect(kept()).toEqual([2]);
  await sessions[0].kill(2);
  expect(kept()).toEqual([]);
});
