import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineGame, t } from '../../src/game/index.js';
import { Host } from '../../src/host/host.js';
import { LoadedGame } from '../../src/world/engine/loaded-game.js';
import { decodeStored, encodeStored } from '../../src/world/journal/records.js';
import { recover } from '../../src/world/journal/recover.js';
import { hosted } from '../support/in-memory/hosted.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';

// The journal's timing, on a stepped clock.

const level = encodeStored({});

/** What a crash would leave of a world now. */
function recovered(game, writes, bundle = 'test') {
  const records = writes.map(({ record }) => record);
  const tail = records.slice(records.findLastIndex(({ kind }) => kind !== 'steps'));
  const { simulation, warnings } = recover(new LoadedGame(game, bundle), { level, records: tail }, () => {});
  expect(warnings).toEqual([]);
  return simulation;
}

const counting = (tickMs?: number, durability = {}) =>
  defineGame({
    id: 'count',
    name: 'Count',
    tickMs,
    seats: { max: 2 },
    globals: { n: t.int(), starts: t.int(), rung: t.list(t.int()) },
    inputs: { add: {} },
    timers: { bell: {} },
  }).rules({
    durability,
    start(world) {
      world.globals.starts++;
      world.timers.set('bell', { afterMs: 1000 });
    },
    on: {
      add(world, player) {
        world.globals.n++;
        world.score(player, 1);
      },
    },
    onTimer: { bell: (world) => void world.globals.rung.push(world.time) },
  });

/** A host whose store answers only when the test says so. */
async function bare(game) {
  const clock = new ManualClock();
  const [reports, writes, unanswered] = [[], [], []];
  const host = new Host({
    clock,
    send: (batch) => reports.push(...batch.reports.filter(({ type }) => type !== 'durable')),
    write(records) {
      writes.push(...structuredClone(records));
      unanswered.push(records);
    },
    isCongested: () => false,
    importGame: async () => game,
    working() {},
  });
  let number = 0;
  const tell = (command) => host.receive({ number: ++number, commands: [{ world: 1, bundle: 'test', ...command }] });
  const ask = (type, request = {}) => {
    const asked = number + 1;
    tell({ type, asked, ...request });
    return () => reports.find((report) => report.asked === asked);
  };
  const store = (ok: boolean) => {
    for (const records of unanswered.splice(0)) host.stored(records.map(() => ok));
  };
  ask('load', { path: '' });
  await clock.run(0);
  return { clock, reports, writes, ask, store };
}

async function bareWithPlayer(game) {
  const run = await bare(game);
  run.ask('start', { options: {}, level, kept: true });
  run.store(true);
  const joined = run.ask('join', { person: { account: 1, name: 'A', guest: true }, profile: {} });
  return { ...run, joined };
}

test.each([5, 16, 40, 100, 109, 250, 1000])(
  'with a tick of %i ms, the journal is never over 120 ms behind',
  async (tickMs) => {
    const game = counting(tickMs, { snapshotMs: 700 });
    const run = await hosted(game);
    for (let tick = 1; tick <= 100; tick++) {
      run.tick();
      // The other 130 ms of the promise are for the commit.
      expect(tick * tickMs - recovered(game, run.writes).data.time).toBeLessThanOrEqual(120);
    }
  },
);

test('a ticking world writes in batches, not at each tick', async () => {
  const run = await hosted(counting(10));
  run.tick(100);
  expect(run.writes.length).toBeLessThan(15);
});

test('a world without a journal of steps is at most its snapshot interval behind, and has started once', async () => {
  const game = counting(20, { journal: false, snapshotMs: 200 });
  const run = await hosted(game);
  expect(recovered(game, run.writes.slice(0, 1)).world.globals.starts).toBe(1);
  for (let tick = 1; tick <= 50; tick++) {
    run.tick();
    expect(tick * 20 - recovered(game, run.writes).data.time).toBeLessThanOrEqual(200);
  }
  expect(run.writes.every(({ record }) => record.kind === 'snapshot')).toBe(true);
  expect(recovered(game, run.writes).world.globals.starts).toBe(1);
});

test.each([undefined, 20])('a timer survives a crash, and time stands still meanwhile (tickMs %s)', async (tickMs) => {
  const game = counting(tickMs);
  const before = await hosted(game);
  before.clock.advance(600);
  before.join();
  const after = await bare(game);
  after.clock.advance(50_000);
  const records = before.writes.map(({ record }) => record);
  after.ask('restore', { epoch: 1, nextSeq: records.length + 1, stored: { level, records }, kept: true });
  const rung = () => {
    after.ask('join', { person: { account: 9, name: 'A', guest: true }, profile: {} });
    after.store(true);
    return recovered(game, after.writes).world.globals.rung;
  };
  after.clock.advance(399);
  expect(rung()).toEqual([]);
  after.clock.advance(1);
  expect(rung()).toEqual([1000]);
});

test('a journal is not replayed against other rules', async () => {
  const run = await hosted(counting());
  expect(() => recovered(counting(), run.writes, 'other')).toThrow('Other rules wrote this journal');
});

test('a join is not answered before its record is committed', async () => {
  const { joined, store } = await bareWithPlayer(counting(20));
  expect(joined()).toBeUndefined();
  store(true);
  expect(joined()).toMatchObject({ type: 'answer', value: 1 });
});

test.each([true, false])(
  'a world that moves while its store is failing hands each score on once (%s)',
  async (mends) => {
    const game = defineGame({ id: 'prize', name: 'Prize', tickMs: 20, seats: { max: 1 } }).rules({
      join: (world, player) => world.score(player, 7),
    });
    const { clock, writes, ask, store } = await bareWithPlayer(game);
    store(false);
    const failed = writes.length;
    clock.advance(1000);
    expect(writes.length).toBeGreaterThan(failed);
    const released = ask('release');
    store(mends);
    const stored = mends ? writes.slice(failed).flatMap(({ effects }) => effects) : [];
    expect([...stored, ...released().value.unstored]).toMatchObject([{ kind: 'score', account: 1, points: 7 }]);
  },
);

test('a world moves without waiting for the commit of steps that nothing depends on', async () => {
  const game = counting(20);
  const { clock, writes, ask, store } = await bareWithPlayer(game);
  store(true);
  clock.advance(60);
  const { records, damaged, unstored } = ask('release', { early: true })().value;
  expect({ damaged, unstored }).toEqual({ damaged: false, unstored: [] });
  expect(records[0].seq).toBe(writes.at(-1).record.seq);
  expect(recovered(game, writes).data.tick).toBe(3);
  expect(recovered(game, [{ record: records[0] }]).data.tick).toBe(3);
});

test('a world does not move before the store has answered for a join', async () => {
  const { ask, store, joined } = await bareWithPlayer(counting(20));
  const released = ask('release', { early: true });
  expect(released()).toBeUndefined();
  store(true);
  expect([joined().type, released().type]).toEqual(['answer', 'answer']);
});

test('a world does not move before the store has answered for a score', async () => {
  const game = defineGame({ id: 'wage', name: 'Wage', tickMs: 20, seats: { max: 1 } }).rules({
    tick: (world) => world.score(1, 7),
  });
  const { clock, ask, store } = await bareWithPlayer(game);
  store(true);
  clock.advance(20);
  const released = ask('release', { early: true });
  expect(released()).toBeUndefined();
  store(false);
  expect(released().value.unstored).toMatchObject([{ kind: 'score', account: 1, points: 7 }]);
});

test('a service that throws is tried three times with one key, and the rules hear of the failure', async () => {
  const keys = [];
  const game = defineGame({
    id: 'call',
    name: 'Call',
    seats: { max: 1 },
    globals: { error: t.string() },
    services: { ring: { request: {}, result: {} } },
  }).rules({
    start: (world) => void world.call('ring', {}),
    onResult: { ring: (world, outcome) => void (world.globals.error = outcome.error) },
    outside: {
      services: {
        ring(_request, { idempotencyKey }) {
          keys.push(idempotencyKey);
          throw new Error('Engaged');
        },
      },
    },
  });
  const run = await hosted(game);
  await run.clock.run(60_000);
  expect(keys).toEqual([keys[0], keys[0], keys[0]]);
  expect(recovered(game, run.writes).world.globals.error).toBe('Engaged');
});

test('the stored format gives back every value that a field can hold', () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  const text = fc
    .tuple(fc.constantFrom('', '\ufeff'), fc.string({ unit: 'binary', maxLength: 300, size: 'max' }))
    .map((parts) => parts.join(''));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(number, fc.maxSafeInteger(), text, fc.boolean(), fc.constant(undefined), fc.uint8Array()),
      fc.array(tie('value')),
      fc.array(fc.tuple(fc.oneof(number, text), tie('value'))).map((entries) => new Map(entries)),
      fc.tuple(tie('value'), tie('value')).map(([a, b]) => ({ a, b })),
    ),
  }));
  fc.assert(
    fc.property(value, (given) => void expect(decodeStored(encodeStored(given))).toEqual(given)),
    { numRuns: 500, seed: 1 },
  );
});

test.each([
  ['a field', (world) => world.globals.n++],
  ['the randomness', (world) => world.random.int(0, 9)],
  ['the ending', (world) => world.end()],
])('a callback that runs after its rule cannot change %s, so the journal still replays', async (_what, change) => {
  let kept: unknown;
  const game = defineGame({ id: 'late', name: 'Late', seats: { max: 2 }, globals: { n: t.int() } }).rules({
    join(world) {
      kept = world;
      world.globals.n += 10;
    },
  });
  const run = await hosted(game);
  run.join();
  expect(() => change(kept)).toThrow('use world.timers');
  run.join();
  expect(recovered(game, run.writes).world.globals.n).toBe(20);
});

test.each([
  [{ code: 5 }, '{ code: 5 }'],
  [Object.create(null), '[Object: null prototype] {}'],
])('a rule that throws what is no Error still gives its reason', async (thrown, shown) => {
  const game = defineGame({ id: 'odd', name: 'Odd', tickMs: 20, seats: { max: 1 } }).rules({
    tick() {
      throw thrown;
    },
  });
  const run = await hosted(game);
  run.tick();
  expect(run.failures()).toMatchObject([{ rule: 'tick', outcome: 'paused', message: shown }]);
});

test.each([
  [10_000, 8500, 1000],
  [86_400_000, 86_000_000, 22_000],
])('a crash does not start a wait of %i ms again in a world without ticks', async (afterMs, waited, mostLost) => {
  const game = defineGame({ id: 'wait', name: 'Wait', seats: { max: 1 }, timers: { bell: {} } }).rules({
    start: (world) => world.timers.set('bell', { afterMs }),
    onTimer: { bell() {} },
  });
  const run = await hosted(game);
  const player = run.join();
  const frames = player.frames.length;
  run.clock.advance(waited);
  expect(waited - recovered(game, run.writes).data.time).toBeLessThanOrEqual(mostLost);
  expect(player.frames).toHaveLength(frames);
  run.clock.advance(afterMs - waited);
  const records = run.writes.length;
  expect(records).toBeLessThan(200);
  run.clock.advance(afterMs);
  expect(run.writes).toHaveLength(records);
});
