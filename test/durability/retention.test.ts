import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { STORE_WORKER } from '../../src/base/package-paths.js';
import { PRUNE_EVERY_MS } from '../../src/server/retention.js';
import { Store } from '../../src/store/store.js';
import { ledgers, operatorOn } from '../fixtures/ledger.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { scratchFolder, serverHere, tickwell } from '../support/process/servers.js';
import { recordsIn } from '../support/stored.js';
import { until } from '../support/until.js';

async function storeWithWorld() {
  const data = scratchFolder();
  const { store } = await Store.open(STORE_WORKER, join(data, 'tickwell.db'));
  onTestFinished(() => store.close());
  const world = await store.query('addWorld', { game: 'g', kind: 'run', owner_id: null, level: new Uint8Array(1) });
  let seq = 0;
  const append = (kind, bytes, ending?) => {
    const record = { seq: ++seq, kind, bundle: 'a', data: new Uint8Array(bytes) };
    return store.query('append', [{ world, game: 'g', epoch: 0, record, scores: [], saves: [], rankings: [], ending }]);
  };
  const prune = async (before, maxBytes) => {
    while ((await store.query('prune', before, maxBytes)).more);
  };
  return { data, store, world, append, prune };
}

test('the database stays near its size limit however much is played', async () => {
  const { data, store, append, prune } = await storeWithWorld();
  for (let i = 0; i < 100; i++) {
    await append('checkpoint', 50_000);
    await append('steps', 50_000);
    await prune(0, 2 ** 20);
  }
  await store.close();
  expect(statSync(join(data, 'tickwell.db')).size).toBeLessThan(1.25 * 2 ** 20);
});

test('the last records of a killed world are not left behind if it was pruned first', async () => {
  const { data, store, world, append, prune } = await storeWithWorld();
  const ending = { cause: 'killed', reason: 'Killed' };
  await append('snapshot', 10);
  await store.query('endWorld', world, ending);
  await prune(Date.now() + 1, 2 ** 30);
  await append('steps', 10, ending);
  expect(recordsIn(data, world)).toEqual([]);
});

test('a server prunes by itself, and what is left still replays and recovers', async () => {
  const games = ledgers({ tickMs: 10, rules: 'durability: { snapshotMs: 50 },' }).paths;
  const clock = new ManualClock();
  const server = await serverHere({ games, retainMinutes: 0 }, clock);
  const operator = await operatorOn(server);
  await operator.run('ledger');
  operator.close();
  await until(() => {
    clock.advance(PRUNE_EVERY_MS);
    return recordsIn(server.data, 1)[0].seq > 5;
  });
  await server.close();
  expect((await tickwell('replay', '1', '--data', server.data).exited).stdout).toMatch(/ticks [1-9]\d* to .* match/);
  expect((await serverHere({ games, data: server.data })).log()).toContain('Recovered 1 of 1');
});
