import { defineGame, t } from 'tickwell';
import { restoreWorld, startWorld, startWorlds } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { LibraryQuaternion, LibraryVector, yaw } from '../fixtures/library-maths.js';
import { readPage } from '../support/manual.js';

const IDENTITY = { x: 0, y: 0, z: 0, w: 1 };
const ORIGIN = { x: 0, y: 0, z: 0 };
const pose = { at: t.vector3({ min: -100, max: 100 }), facing: t.quaternion() };
const GIVEN = { at: new LibraryVector(1, 2.5, -3), facing: new LibraryQuaternion(0, 2, 0, 0) };
const PLAIN = { at: { x: 1, y: 2.5, z: -3 }, facing: { x: 0, y: 1, z: 0, w: 0 } };

const base = { id: 'hangar', name: 'Hangar', tickMs: 50, seats: { max: 2 } };
const withRows = (fields, rules = {}) =>
  defineGame({ ...base, tables: { rows: t.table(fields) } }).rules({ tick() {}, ...rules });

async function withOneRow() {
  const run = await startWorld(withRows(pose), { onError: 'server' });
  const seat = run.join();
  run.stage(({ tables }) => tables.rows.add({ at: ORIGIN }));
  run.tick();
  return { run, seat, change: (change) => run.stage(({ tables }) => change([...tables.rows][0])) };
}

test("a library's objects become plain values wherever a field can be", async () => {
  const declared = defineGame({
    ...base,
    lasting: true,
    worlds: { main: {} },
    options: { at: t.vector3().default(GIVEN.at), all: t.list(t.quaternion()).default([GIVEN.facing]) },
    level: pose,
    saved: pose,
    globals: { ...pose, none: t.optional(t.quaternion()), path: t.list(t.record(pose)), above: t.vector3({ min: 1 }) },
    tables: {
      rows: t.table({ player: t.owner(), at: pose.at.visibleTo('owner'), facing: pose.facing.visibleTo('nobody') }),
    },
    controls: pose,
    inputs: { place: pose },
    timers: { later: pose },
    serverInputs: { letter: pose },
    events: { placed: pose },
  });
  const game = declared.rules({
    outside: { load: () => GIVEN },
    step: (world, _player, controls) => void Object.assign(world.globals, controls),
    on: {
      place(world, player, given) {
        world.tables.rows.add({ player, ...given });
        world.globals.path.push(GIVEN);
        world.save(player, GIVEN);
        world.timers.set('later', { afterMs: 50 }, GIVEN);
      },
    },
    onTimer: { later: (world) => world.post(declared, 'main', 'letter', GIVEN) },
    onServer: { letter: (world, given) => world.emit('placed', given) },
  });
  const worlds = await startWorlds([game]);
  const run = worlds.world(game, 'main');
  const [ada, bob] = [run.join(), run.join()];
  const unchanged = { none: undefined, above: { x: 1, y: 1, z: 1 } };
  expect(run.state.globals).toStrictEqual({ at: ORIGIN, facing: IDENTITY, path: [], ...unchanged });
  expect(JSON.parse(JSON.stringify(game.schema.options.all.default))).toEqual([PLAIN.facing]);
  expect(run.world.options).toStrictEqual({ at: PLAIN.at, all: [PLAIN.facing] });
  expect(run.world.level).toStrictEqual(PLAIN);

  ada.send('place', GIVEN);
  ada.control(GIVEN);
  await worlds.advance(200);
  run.recover();
  run.tick();
  expect(run.state.rows).toStrictEqual([{ id: 1, player: 1, ...PLAIN }]);
  expect(bob.state.globals).toStrictEqual({ ...PLAIN, path: [PLAIN], ...unchanged });
  expect(ada.state.rows).toStrictEqual([{ id: 1, player: 1, at: PLAIN.at }]);
  expect(bob.state.rows).toStrictEqual([{ id: 1, player: 1 }]);
  expect(bob.heard('placed')).toStrictEqual([PLAIN]);
  expect(worlds.saved(game, ada.account)).toStrictEqual(PLAIN);
});

test.for([
  ['at', [1, 2, 3], 'rows.at must be an object, not a list of 3'],
  ['at', null, 'rows.at must be an object, not null'],
  ['at', { x: 1, y: 2 }, 'rows.at.z must be a finite number from -100 to 100, not undefined'],
  ['at', { x: 101, y: 2, z: 3 }, 'rows.at.x must be a finite number from -100 to 100, not 101'],
  ['at', IDENTITY, 'rows.at has no field "w". It has: x, y, z'],
  ['facing', undefined, 'rows.facing.x must be a finite number, not undefined'],
  ['facing', { ...IDENTITY, y: Number.NaN }, 'rows.facing.y must be a finite number, not NaN'],
  ['facing', { ...IDENTITY, w: 0 }, 'rows.facing must be a rotation, of length 1, not 0'],
  ['facing', { ...IDENTITY, w: 1e200 }, 'rows.facing must be a rotation, of length 1, not Infinity'],
])('%s refuses %j', async ([name, value, message]) => {
  const { change } = await withOneRow();
  change((row) => expect(() => (row[name] = value)).toThrow(message));
  expect.assertions(1);
});

test('a change in place is kept and sent, and one that does not fit is undone', async () => {
  const nudge = ({ tables }, _player, { by, axis }) => {
    for (const row of tables.rows) {
      row.at[axis] = row.at.x + by;
      row.facing.y += 1;
    }
  };
  const game = defineGame({
    ...base,
    tables: { rows: t.table(pose) },
    inputs: { nudge: { by: t.int(), axis: t.string() } },
  }).rules({ start: ({ tables }) => void tables.rows.add({ at: ORIGIN }), on: { nudge } });
  const run = await startWorld(game, { onError: 'server' });
  const seat = run.join();
  seat.send('nudge', { by: 1, axis: 'x' });
  seat.send('nudge', { by: 100, axis: 'x' });
  seat.send('nudge', { by: 1, axis: 'X' });
  run.tick();
  const half = expect.closeTo(Math.SQRT1_2, 12);
  for (const { rows } of [run.state, seat.state])
    expect(rows).toEqual([{ id: 1, at: { x: 1, y: 0, z: 0 }, facing: { x: 0, y: half, z: 0, w: half } }]);
  expect(run.failures.map(({ error }) => error.message)).toEqual([
    'rows.at.x must be a finite number from -100 to 100, not 101',
    'rows.at has no field "X". It has: x, y, z',
  ]);
});

test('a change too small for the wire sends nothing, nor does the negative of a quaternion', async () => {
  const { run, seat, change } = await withOneRow();
  run.tick();
  const idle = seat.frames.at(-1);
  change((row) => {
    row.at.x += 0.004;
    row.facing = { x: 0, y: 0.0001, z: 0, w: -1 };
  });
  run.tick(2);
  expect(seat.frames.slice(-3)).toEqual([idle, idle, idle]);
  expect(run.state.rows[0].at.x).toBe(0.004);
});

test('a turning world repeats, though its quaternions are read and restored', async () => {
  const run = await startWorld(
    withRows(pose, {
      tick({ tables: { rows }, random }) {
        for (const { facing } of rows) if (random.int(0, 1)) facing.x += random.float();
        rows.add({ at: ORIGIN, facing: { x: random.float(), y: 1, z: random.float(), w: 3 } });
      },
    }),
  );
  run.tick(20);
  const { state } = run;
  run.recover();
  run.stage(({ tables }) => [...tables.rows].map(({ facing }) => facing));
  expect(run.state).toEqual(state);
  await run.checkDeterminism();
});

test('a test looks back on a record as the server does', async () => {
  const game = defineGame({
    ...base,
    tables: { rows: t.table({ arm: t.record({ reach: t.number() }) }) },
    lagCompensation: ['rows'],
    inputs: { look: {} },
  }).rules({
    on: { look() {} },
    start: ({ tables }) => void tables.rows.add({ arm: { reach: 0 } }),
    tick({ tables }) {
      for (const { arm } of tables.rows) arm.reach++;
    },
  });
  const run = await startWorld(game);
  const seat = run.join();
  seat.lagMs = 75;
  run.tick(5);
  seat.send('look');
  expect([...run.world.asSeenBy(seat.player).tables.rows][0].arm.reach).toBe(3.5);
});

test('new code may add these fields, and turn a record into one', async () => {
  const number = t.number();
  const run = await startWorld(withRows({ at: t.record({ z: number, y: number, x: number }) }));
  run.stage(({ tables }) => tables.rows.add({ at: PLAIN.at }));
  const upgraded = await restoreWorld(withRows({ ...pose, speed: t.vector3() }), run.save());
  expect(upgraded.state.rows).toEqual([{ id: 1, at: PLAIN.at, facing: IDENTITY, speed: ORIGIN }]);
  const seat = upgraded.join();
  upgraded.tick();
  expect(seat.state.rows).toEqual(upgraded.state.rows);
  const narrowed = async () => restoreWorld(withRows({ at: t.vector3({ min: 0 }) }), upgraded.save());
  await expect(narrowed()).rejects.toThrow('rows.at.z must be a finite number of at least 0, not -3');
});

const flight = (n: number, s: number) => ({ x: 3.7 * s + n, y: 0.13 * n * s, z: -1.9 * s });
const orbit = (n: number, s: number) => ({ x: 5 * Math.cos(s + n), y: Math.sin(2 * s + n), z: 5 * Math.sin(s + n) });
function tumble(n: number, s: number) {
  const { y: sine, w } = yaw(s + n);
  return { x: 0.6 * Math.cos(n) * sine, y: 0.8 * sine, z: 0.6 * Math.sin(n) * sine, w };
}

test.for([
  ['A vector, in a straight line', { at: flight }],
  ['A vector, in a circle of radius 5', { at: orbit }],
  ['A quaternion, turning about the vertical', { facing: (n, s) => yaw(s + n) }],
  ['A quaternion, turning about a tilted axis', { facing: tumble }],
  ['A vector in a circle, and a quaternion about a tilted axis', { at: orbit, facing: tumble }],
])('%s, takes the bytes that the manual says', async ([motion, motions]) => {
  const valuesAt = (n, s) => Object.fromEntries(Object.entries(motions).map(([name, at]) => [name, at(n, s)]));
  const run = await startWorld(
    withRows(Object.fromEntries(Object.keys(motions).map((name) => [name, pose[name]])), {
      start({ tables }) {
        for (let n = 1; n <= 40; n++) tables.rows.add(valuesAt(n, 0));
      },
      tick({ tables, time }) {
        for (const row of tables.rows) Object.assign(row, valuesAt(row.id, time / 1000));
      },
    }),
  );
  const seat = run.join();
  run.tick(130);
  const sent = seat.frames.slice(-125).reduce((sum, { length }) => sum + length, 0);
  expect(readPage('docs/guides/3d.md').replace(/ +/g, ' ')).toContain(
    `| ${motion} | ${(sent / 125 / 40).toFixed(1)} |`,
  );
});
