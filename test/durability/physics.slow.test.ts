import { writeFileSync } from 'node:fs';
import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import rules, { tumbler } from '../../examples/physics/game.js';
import { packagePath } from '../../src/base/package-paths.js';
import { decodeSnapshot } from '../../src/world/journal/records.js';
import { throughRestart } from '../fixtures/ledger.js';
import { gameFile, serverProcess, sessionOn, tickwell } from '../support/process/servers.js';
import { recordsIn } from '../support/stored.js';
import { until } from '../support/until.js';

/** The example, as code that differs for each edition, so that a reload has to move its world. */
const edition = (number: number) =>
  `export { default } from ${JSON.stringify(packagePath('examples/physics/game.ts'))}; export const edition = ${number};`;

/** The tick of a world's newest snapshot, and whether steps have been stored since. */
function stored(data: string, world: number) {
  const records = recordsIn(data, world);
  const snapshot = records.findLast(({ kind }) => kind !== 'steps');
  return { tick: decodeSnapshot(snapshot).state.tick, hasSteps: records.at(-1) !== snapshot };
}

test('a Rapier world that is killed twice mid-motion, and reloaded, goes on exactly like one that never stopped', async () => {
  const file = gameFile(edition(1));
  let server = await serverProcess('--games', file);
  const seat = await (await sessionOn(server)).play(tumbler);
  const shown = new Map();
  seat.onFrame(() => shown.set(seat.tick, structuredClone(seat.state.crates)));

  const drops = [-2.5, 0.25];
  for (const x of drops) {
    expect(await seat.send('drop', { x })).toEqual({ ok: true });
    const dropped = seat.tick;
    // Recovery then has to load a snapshot with the new crate in it, and to step on from there.
    await until(() => {
      const { tick, hasSteps } = stored(server.data, seat.world);
      return tick > dropped + 25 && hasSteps;
    });
    const { again, stop } = server;
    server = await throughRestart([seat], () => stop('SIGKILL').then(() => serverProcess(...again)));
    expect(server.log()).not.toMatch(/Warning|Error/);
  }
  writeFileSync(file, edition(2));
  await throughRestart([seat], () => server.child.kill('SIGHUP'));
  const resumed = seat.tick;
  await until(() => seat.tick > resumed + 100);
  const lastShown = seat.tick;
  await server.stop('SIGTERM');

  const replayed = await tickwell('replay', String(seat.world), '--data', server.data, '--state').exited;
  expect(replayed.stderr).toMatch(/ticks 0 to \d+ replayed, and all \d+ state hashes match/);
  const { tick, tables } = JSON.parse(replayed.stdout);

  // The twin gets the same drops at the same times, and its engine is never saved or loaded.
  const twin = await startWorld(rules);
  const player = twin.join();
  for (const [i, { droppedAt }] of tables.crates.slice(-drops.length).entries()) {
    twin.advance(droppedAt - twin.world.time);
    player.send('drop', { x: drops[i] });
  }
  twin.tick(resumed - twin.world.tick);
  const atRecovery = twin.state.crates;
  twin.tick(lastShown - resumed);
  expect(shown.get(lastShown).toSorted((a, b) => a.id - b.id)).toEqual(player.state.crates);
  twin.tick(tick - lastShown);
  expect(tables.crates).toHaveLength(9);
  expect(tables.crates).toEqual(twin.state.crates);
  const moved = tables.crates.filter(({ x, y }, i) => Math.hypot(x - atRecovery[i].x, y - atRecovery[i].y) > 0.5);
  expect(moved.length).toBeGreaterThan(4);
}, 240_000);
