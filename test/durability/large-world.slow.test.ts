import { expect, test } from 'vitest';
import { add, LARGE, LARGE_ROWS, ledgers, playerOn, throughRestart } from '../fixtures/ledger.js';
import { serverProcess, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

test("Tickwell's own work on a large world is not taken for a stuck step", { timeout: 180_000 }, async () => {
  const games = ledgers(LARGE);
  let server = await serverProcess(...games.flags, '--hosts', '1', '--stuck-ms', '300', '--no-shed-load');
  const { seat } = await playerOn(server);
  await until(() => seat.state.things.length === LARGE_ROWS);
  await add(seat);
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    await server.stop(signal);
    expect(server.log()).not.toContain('A host with');
    server = await throughRestart([seat], () => serverProcess(...server.again));
  }
  games.rewrite({
    ...LARGE,
    step: 2,
    rules: 'upgrade(world, { tables }) { world.globals.other = tables.things.length; },',
  });
  const reloaded = await throughRestart([seat], () => tickwell('reload', '--data', server.data).exited);
  expect(reloaded.all).toContain('Worlds upgraded: 1');
  await add(seat);
  expect(seat.state.globals).toMatchObject({ total: 3, other: LARGE_ROWS });
  expect(seat.state.things.at(-1)).toMatchObject({
    b: LARGE_ROWS - 1,
    name: `thing ${LARGE_ROWS - 1}`,
    marks: [LARGE_ROWS - 1, 2],
  });
  expect(server.log()).not.toContain('A host with');
});
