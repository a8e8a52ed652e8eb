import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gameFile, scratchFolder, serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { sql } from '../support/stored.js';
import { until } from '../support/until.js';

/** A town whose map is a file that `load` reads, so that its code stays the same when the map changes. */
const source = (map: string, { version = 1, lasting = true, area = 'area' } = {}) => `
import { readFileSync } from 'node:fs';
import { defineGame, t } from 'tickwell';
export default defineGame({
  id: 'town', name: 'Town', version: ${version}, tickMs: 50, lasting: ${lasting}, seats: { max: 4 },
  worlds: { main: {} }, level: { width: t.int() }, globals: { log: t.list(t.string(60)), ${area}: t.int() },
}).rules({
  outside: { load: () => JSON.parse(readFileSync(${JSON.stringify(map)}, 'utf8')) },
  tick(world) { world.globals.${area} = world.level.width; },
  upgrade(world, previous) {
    if (world.level.width === 13) throw new Error('Unlucky');
    world.globals.log.push('v' + previous.version + ' ' + previous.level.width + ' to ' + world.level.width + ' in ' + world.key);
  },
});`;

async function serve(parts = {}) {
  const map = join(scratchFolder(), 'map.json');
  const draw = (width: unknown) => writeFileSync(map, `{"width":${width}}`);
  draw(1);
  const file = gameFile(source(map, parts));
  const server = await serverHere({ games: [file], sleepSeconds: 1 });
  const session = await sessionOn(server);
  const sleeps = () => until(async () => (await server.worlds())[0].asleep);
  return { server, session, draw, sleeps, rewrite: (next) => writeFileSync(file, source(map, next)) };
}

test('a new level reaches a lasting world at a reload, and its replay runs through the change', async () => {
  const { server, session, draw } = await serve();
  const seat = await session.play('town', { key: 'main' });
  draw(2);
  expect(await server.reload()).toMatchObject({ changed: [], upgraded: 1 });
  await until(() => seat.state.globals.area === 2);
  expect([seat.level, seat.state.globals.log]).toEqual([{ width: 2 }, ['v1 1 to 2 in main']]);
  expect(await server.reload()).toMatchObject({ upgraded: 0 });

  draw('oops');
  await expect(server.reload()).rejects.toThrow('World 1 (town) cannot load its level');
  draw(13);
  await expect(server.reload()).rejects.toThrow('World 1 (town) cannot be upgraded: Unlucky');
  await server.close();
  const file = join(scratchFolder(), 'town.replay');
  expect(await tickwell('replay', '1', '--data', server.data, '--out', file).exited).toMatchObject({ code: 0 });
  expect(await tickwell('replay', file).exited).toMatchObject({ code: 0, stderr: '' });
});

test('a world that does not last keeps its level', async () => {
  const { server, session, draw, rewrite } = await serve({ lasting: false });
  const seat = await session.play('town', { key: 'main' });
  draw(2);
  rewrite({ lasting: false, version: 2 });
  await server.reload();
  await until(() => seat.state.globals.log.length);
  expect(seat.state.globals.log).toEqual(['v1 1 to 1 in main']);
});

test('a sleeping world is upgraded when it wakes, from however old a version, and keeps a level that it cannot leave', async () => {
  const { server, session, draw, sleeps, rewrite } = await serve();
  await sleeps();
  draw('oops');
  await expect(server.reload()).rejects.toThrow('The level of town/main does not load');
  draw(5);
  for (const version of [2, 3]) {
    rewrite({ version });
    expect(await server.reload()).toMatchObject({ changed: ['town'], upgraded: 0, asleep: 1 });
  }
  expect(await server.reload()).toMatchObject({ changed: [], asleep: 0 });
  const seat = await session.play('town');
  expect(seat.state.globals.log).toEqual(['v1 1 to 5 in main']);

  await seat.leave();
  await sleeps();
  draw(13);
  expect((await session.play('town', { key: 'main' })).level).toEqual({ width: 5 });
  expect(server.log()).toContain('It stays on its old level, since the upgrade failed: Unlucky');
});

test('a reload says that it has not tried a sleeping world, and how to keep what a rename would drop', async () => {
  const { server, session, sleeps, rewrite } = await serve();
  const reload = () => tickwell('reload', '--data', server.data).exited;
  await sleeps();
  rewrite({ version: 2 });
  expect((await reload()).stdout).toBe(
    'Reloaded. Changed: town. Sleeping worlds that were not tried, and upgrade when they wake: 1\n',
  );

  await session.play('town');
  rewrite({ version: 2, area: 'size' });
  const { code, stderr } = await reload();
  expect(code).toBe(1);
  expect(stderr.match(/would lose its values of globals.area/g)).toHaveLength(1);
  expect(stderr).toContain('copy the old values in upgrade. Raising the version alone deletes them');
});

test('a lasting world that cannot be recovered keeps its key, and no blank world takes its place', async () => {
  const { server, sleeps } = await serve();
  await sleeps();
  await server.close();
  sql(server.data, 'update journal set checksum = checksum + 1 returning seq');
  const again = await serverHere({ games: [gameFile(source('nowhere', { version: 2 }))], data: server.data });
  const session = await sessionOn(again);
  await expect(session.play('town', { key: 'main' })).rejects.toThrow('its journal has no good snapshot');
  await until(async () => (await again.worlds())[0].paused);
  await expect(session.play('town', { key: 'main' })).rejects.toThrow('stopped by a fault, and waits to be mended');
  sql(server.data, 'update journal set checksum = checksum - 1 returning seq');
  await again.resume(1);
  expect(await session.play('town', { key: 'main' })).toMatchObject({ world: 1, level: { width: 1 } });
});
