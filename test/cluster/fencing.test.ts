import { expect, onTestFinished, test } from 'vitest';
import { STORE_WORKER } from '../../src/base/package-paths.js';
import { Store } from '../../src/store/store.js';
import { addGuests, addWorld, board, KILLED, NO_RESULTS, record, seqsOf } from '../store/writes.js';
import { holdLocks, postgresForFile } from '../support/services/postgres.js';

const newDatabase = postgresForFile();
const HOUR = 3_600_000;

/** Two nodes' stores, and a world that the first owns and has written a snapshot of. */
async function twoNodes(context) {
  const { url } = await newDatabase(context);
  const node = async () => {
    const { store } = await Store.open(STORE_WORKER, url, { shared: true, timeoutMs: 60_000 });
    onTestFinished(() => store.close());
    const id = await store.query('addNode', '{}', HOUR);
    return { store, id, renew: (evict = false, ms = HOUR) => store.query('renewNode', id, '{}', ms, evict) };
  };
  const [a, b] = [await node(), await node()];
  const world = await addWorld(a.store, { node_id: a.id });
  await a.store.query('append', [record(world, 1, 'snapshot', { fence: 0 })]);
  return { url, a, b, world };
}

test("a world is free only when its node's lease has run out and been evicted, and that node cannot renew", async (context) => {
  const { a, b, world } = await twoNodes(context);
  expect(await b.renew(true)).toMatchObject({ own: [], ownerless: [] });
  await b.store.query('offerWorlds', [world], b.id);
  expect(await b.store.query('takeWorld', world, b.id)).toBeUndefined();

  await a.renew(false, -1);
  expect((await b.renew()).ownerless).toEqual([]);
  expect((await a.renew(false, -1)).own).toEqual([world]);
  expect((await b.renew(true)).ownerless).toEqual([{ id: world, game: 'g' }]);
  expect(await a.renew()).toBeUndefined();
  await b.store.query('offerWorlds', [world], b.id);
  expect(await b.store.query('takeWorld', world, b.id)).toMatchObject({ fence: 1, epoch: 1 });
});

test('no kind of write by an earlier owner is taken, and the writes beside it are', async (context) => {
  const { a, b, world } = await twoNodes(context);
  const [account] = await addGuests(a.store, 1);
  const kept = await addWorld(a.store, { node_id: a.id });
  expect(await b.store.query('takeWorld', world, b.id, 0)).toMatchObject({ fence: 1 });
  expect(await a.store.query('takeWorld', world, a.id, 0)).toBeUndefined();

  const scores = [{ account, points: 5 }];
  const late = [
    record(world, 2, 'steps', { fence: 0, scores, ending: KILLED }),
    record(kept, 1, 'snapshot', { fence: 0 }),
  ];
  expect(await a.store.query('append', late)).toEqual([false, true]);
  await a.store.query('endLate', { ...NO_RESULTS, world, fence: 0, game: 'g', scores, ending: KILLED });
  await expect(a.store.query('endWorld', world, KILLED, 0)).rejects.toThrow('another node has the world');
  expect([await seqsOf(b.store, world), await board(b.store), await b.store.query('isRunning', world)]).toEqual([
    [1],
    [],
    true,
  ]);
  expect(await b.store.query('append', [record(world, 2, 'steps', { fence: 1 })])).toEqual([true]);
});

test('a write that meets a takeover under way waits for it, and is then refused', async (context) => {
  const { url, a, world } = await twoNodes(context);
  const takeover = await holdLocks(url, `update worlds set fence = 1 where id = ${world}`);
  const writing = a.store.query('append', [record(world, 2, 'steps', { fence: 0 })]);
  await takeover.untilAwaited();
  await takeover.commit();
  expect(await writing).toEqual([false]);
});
