import { expect, test } from 'vitest';
import { add, ledgers, playerOn, throughRestart } from '../fixtures/ledger.js';
import { serverProcess, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

const ROWS = 50_000;

/** Its ticks add rows a few at a time, so no step comes near the time limit that restoring them all would pass. */
const LARGE = {
  tickMs: 10,
  schema: `tables: {
    sums: t.table({ player: t.owner(), count: t.int() }),
    things: t.table({ a: t.number(), b: t.int(), name: t.string(), marks: t.list(t.int()) }),
  },`,
  tick: `for (let n = 0, i = world.tables.things.size; n < 1000 && i < ${ROWS}; n++, i++)
    world.tables.things.add({ a: i / 7, b: i, name: 'thing ' + i, marks: [i, 2] });`,
};

test("Tickwell's own work on a large world is not taken for a stuck step", { timeout: 180_000 }, async () => {
  const games = ledgers(LARGE);
  let server = await serverProcess(...games.flags, '--hosts', '1', '--stuck-ms', '300', '--no-shed-load');
  const { seat } = await playerOn(server);
  await until(() => seat.state.things.length === ROWS);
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
  expect(seat.state.globals).toMatchObject({ total: 3, other: ROWS });
  expect(seat.state.things.at(-1)).toMatchObject({ b: ROWS - 1, name: `thing ${ROWS - 1}`, marks: [ROWS - 1, 2] });
  expect(server.log()).not.toContain('A host with');
});
