import { expect, test } from 'vitest';
import { textClient } from '../durability/text-client.js';
import {
  add,
  answering,
  LARGE,
  LARGE_ROWS,
  ledgers,
  operatorOn,
  playerOn,
  throughRestart,
} from '../fixtures/ledger.js';
import { serverProcess, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { loadGames, loadOn, PARTS } from './load.js';
import { clustersForFile, LONG_LEASE } from './setup.js';

const newCluster = clustersForFile();
const drain = ({ data }) => tickwell('drain', '--data', data).exited;

test('tickwell drain moves worlds away with their players, spectators and text clients', async (context) => {
  const { start, owners } = await newCluster(context, [...ledgers(PARTS).flags, ...LONG_LEASE]);
  const first = await start('a');
  const { seat, statuses } = await playerOn(first);
  await add(seat, 2);
  const watching = await (await sessionOn(first)).join(seat.world, { spectate: true });
  const text = await textClient(first);
  await text.command('auth mario Its-aMe');
  expect(await text.command(`join ${seat.world}`)).toBe('ok');

  expect(await drain(first)).toMatchObject({ code: 1, stderr: expect.stringContaining('No other node can take') });
  expect((await fetch(`${first.url}/readyz`)).status).toBe(200);

  const second = await start('b');
  const drained = await throughRestart([seat], () => drain(first));
  expect(drained).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Worlds moved: 1, pausing for at most \d+ ms/),
  });
  expect((await drain(first)).stdout).toContain('Worlds moved: 0');
  expect(await (await fetch(`${first.url}/readyz`)).text()).toContain('draining');
  const { id } = await (await operatorOn(first)).run('ledger');
  expect([...(await owners())]).toEqual([seat.world, id].map((world) => [world, second.name]));

  expect(await text.play('add')).toBe('player 2 total 3');
  await add(seat);
  await until(() => watching.state.globals.total === 4);
  expect([seat.state.globals.aways, statuses]).toEqual([0, []]);
});

test('a large world moves to another node, and its player sees all of it', { timeout: 180_000 }, async (context) => {
  const { start, owners } = await newCluster(context, [...ledgers(LARGE).flags, ...LONG_LEASE, '--no-shed-load']);
  const first = await start('a');
  const { seat } = await playerOn(first);
  await until(() => seat.state.things.length === LARGE_ROWS);
  await add(seat);
  const second = await start('b');
  expect((await throughRestart([seat], () => drain(first))).stdout).toContain('Worlds moved: 1');
  await add(seat);
  expect([...(await owners())]).toEqual([[seat.world, second.name]]);
  expect([seat.state.things.length, seat.state.globals.total]).toEqual([LARGE_ROWS, 2]);
});

test('a server that stands alone refuses to drain', async () => {
  expect(await drain(await serverProcess())).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no node of a cluster'),
  });
});

test('a rolling restart of every node onto new code ends no game', { timeout: 300_000 }, async (context) => {
  const games = loadGames();
  const cluster = await newCluster(context, [...games.flags, ...LONG_LEASE]);
  const nodes = [await cluster.start('a'), ...(await Promise.all([cluster.start('b'), cluster.start('c')]))];
  const { players, progress, audit } = await loadOn(cluster, nodes.slice(0, 2));
  const globals = `${PARTS.globals} edition: t.int().default(2),`;
  for (const parts of [{ id: 'turns' }, { id: 'ticks', tickMs: 40 }]) games.rewrite({ ...PARTS, ...parts, globals });
  for (const node of nodes) {
    expect((await node.stop('SIGTERM')).code).toBe(0);
    await progress();
    await serverProcess(...node.again);
  }
  await audit();
  for (const { game, seat, acked } of players) {
    expect(seat.state.globals.edition).toBe(2);
    if (game === 'ticks') expect(seat.mine.sums[0].count).toBeGreaterThanOrEqual(acked);
  }
});

test('a world does not go back to old code on a node that has yet to be restarted', async (context) => {
  const games = ledgers({});
  const { start, owners } = await newCluster(context, [...games.flags, ...LONG_LEASE]);
  const old = await start('old');
  await (await operatorOn(old)).run('ledger');
  games.rewrite({ step: 10 });
  const fresh = await start('new', 'host');
  const operator = await operatorOn(old);
  const onFresh = async () => [...(await owners())].find(([, owner]) => owner === fresh.name)?.[0];
  const seat = await operator.join(await until(() => operator.run('ledger').then(onFresh)));
  await throughRestart([seat], () => drain(fresh));
  await add(seat);
  expect([seat.state.globals.total, await onFresh()]).toEqual([10, undefined]);
});

test('the last host stores its worlds as it stops, and clients wait for the next', async (context) => {
  const { start } = await newCluster(context, [...ledgers({ tickMs: 40 }).flags, ...LONG_LEASE]);
  const [host, gateway] = [await start('host', 'host'), await start('gateway', 'gateway')];
  const { seat, statuses } = await playerOn(gateway);
  await add(seat, 3);
  expect((await host.stop('SIGTERM')).code).toBe(0);
  expect(host.log()).toContain('Its worlds go on with any node');
  expect(host.log()).not.toContain('is gone');
  await throughRestart([seat], () => start('next', 'host'));
  await answering(seat);
  expect([seat.state.globals.total, statuses]).toEqual([3, []]);
});
