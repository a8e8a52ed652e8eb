import { expect, test } from 'vitest';
import { warehouse } from '../../../test/fixtures/warehouse.js';
import { SteppedClock } from '../../base/stepped-clock.js';
import { LoadedGame } from '../engine/loaded-game.js';
import { Simulation } from '../engine/simulation.js';
import { JournalWriter } from './journal-writer.js';
import { atNewestPatch, isPatch } from './patches.js';
import { decodeSnapshot, encodeStored, type JournalRecord } from './records.js';
import { discardOutput, recover } from './recover.js';
import { takeSnapshot } from './snapshot.js';
import { replay } from './verify-replay.js';

const TICK_MS = 40;
const level = encodeStored({});
const durability = { snapshotMs: 400 };

/** Timers that are due together must keep their order too, which `takeSnapshot` lists them in. */
const stateOf = (simulation: Simulation) => Buffer.from(encodeStored(takeSnapshot(simulation))).toString('base64');
const bytesOf = (records: JournalRecord[]) => records.reduce((sum, { data }) => sum + data.length, 0);
const isWhole = ({ kind }: JournalRecord) => kind !== 'steps';

/** A world and its journal, on a store that answers after each batch. */
function journalled(settings: Parameters<typeof warehouse>[0]) {
  const game = new LoadedGame(warehouse(settings), 'test');
  const clock = new SteppedClock();
  const simulation = Simulation.create(game, { seed: new Uint8Array(32).fill(7), options: {}, level: {} });
  const store = { records: [] as JournalRecord[], works: true, onRecord: (_record: JournalRecord) => {} };
  const answers: boolean[] = [];
  const write = ({ record }) => {
    answers.push(store.works);
    if (store.works) store.records.push(record);
    if (store.works) store.onRecord(record);
  };
  function batch(action = () => {}) {
    action();
    for (journal.flush(); answers.length; journal.flush()) journal.answered(answers.shift());
  }
  const journal = new JournalWriter(simulation, clock, write, 1, batch, () => {});
  const run = (step) =>
    batch(() => {
      simulation.apply(step);
      journal.note(step);
      discardOutput(simulation.data);
    });
  const stir = (times: number, throws = false) =>
    run({ kind: 'input', player: 1, name: 'stir', payload: { times, throws } });
  function play(ticks: number) {
    for (let i = 0; i < ticks; i++) {
      clock.advanceTo(clock.now() + TICK_MS);
      run(settings.tickMs ? { kind: 'tick', controls: new Map() } : { kind: 'wait', until: clock.now() });
    }
  }
  const tail = () => store.records.slice(store.records.findLastIndex(isWhole));
  const recovered = (records = tail(), more = {}) => recover(game, { level, records, ...more }, () => {});
  batch(() => journal.begin({ follows: false, beforeStart: true }));
  run({ kind: 'start' });
  run({ kind: 'join', person: { account: 1, name: 'A', guest: true }, profile: {}, saved: {} });
  return { game, clock, simulation, journal, store, batch, stir, play, tail, recovered };
}

test.each([
  ['a few changes', { tickMs: TICK_MS, changes: 30, durability }],
  ['so many changes that no patch pays', { tickMs: TICK_MS, changes: 700, durability }],
  ['no journal', { tickMs: TICK_MS, changes: 30, durability: { ...durability, journal: false } }],
])('with %s, each snapshot and patch holds the world as it is', (_name, settings) => {
  const { simulation, store, stir, play, recovered } = journalled({ rows: 4000, ...settings });
  const checked = new Set<string>();
  store.onRecord = (record) => {
    if (!isWhole(record) && !isPatch(record)) return;
    expect(stateOf(recovered().simulation) === stateOf(simulation)).toBe(true);
    checked.add(isPatch(record) ? 'patch' : 'whole');
  };
  for (let round = 0; round < 20; round++) {
    play(3);
    // An undone step gives its rows' ids out again.
    expect(() => stir(40, true)).toThrow('Dropped');
  }
  expect([...checked]).toEqual(settings.changes > 100 ? ['whole'] : ['whole', 'patch']);
});

test.each([
  ['that ticks', { tickMs: TICK_MS, durability }],
  ['with no journal', { tickMs: TICK_MS, durability: { ...durability, journal: false } }],
  ['without ticks', { durability }],
])('a large world %s writes what has changed, and runs few steps to recover', (_name, settings) => {
  const { simulation, journal, store, batch, stir, play, tail, recovered } = journalled({ rows: 8000, ...settings });
  play(120);
  const [whole] = tail();
  const before = store.records.length;
  for (let round = 0; round < 8; round++) {
    stir(2);
    play(30);
  }
  expect(whole.data.length).toBeGreaterThan(300_000);
  expect(bytesOf(store.records.slice(before))).toBeLessThan(25_000);
  expect(atNewestPatch(tail()).steps.length).toBeLessThanOrEqual(100);
  stir(5);
  batch(() => journal.afterCommit(() => {}));
  expect(stateOf(recovered().simulation) === stateOf(simulation)).toBe(true);
});

test('a small world keeps to plain snapshots, and its steps report no changes', () => {
  const { simulation, store, play } = journalled({ rows: 100, changes: 3, tickMs: TICK_MS, durability });
  play(40);
  expect(store.records.filter(isPatch)).toEqual([]);
  expect(store.records.filter(isWhole).map((record) => decodeSnapshot(record).format)).toEqual([1, 1, 1, 1, 1]);
  expect(simulation.data.tables.onChange).toBeUndefined();
});

test('a whole snapshot is spread over ticks, also after the store has failed, and again once patches outweigh it', () => {
  const { simulation, journal, store, play, tail } = journalled({ rows: 40_000, tickMs: TICK_MS, durability });
  const { rows } = simulation.data.tables.tables[1];
  const { get } = rows;
  let [read, mostRead] = [0, 0];
  rows.get = (id) => {
    read++;
    return get.call(rows, id);
  };
  const until = (condition: () => boolean) => {
    for (let ticks = 0; !condition(); ticks++) {
      expect(ticks).toBeLessThan(50);
      read = 0;
      play(1);
      mostRead = Math.max(mostRead, read);
    }
  };
  until(() => tail()[0].seq > 1);
  store.works = false;
  until(() => !journal.durable);
  store.works = true;
  until(() => journal.durable);
  expect(tail()[0].kind).toBe('snapshot');
  expect(mostRead).toBeLessThan(20_000);

  const busy = journalled({ rows: 1200, changes: 30, tickMs: TICK_MS, durability });
  busy.play(150);
  expect(busy.store.records.filter(isWhole).length).toBeGreaterThan(2);
  expect(bytesOf(busy.tail())).toBeLessThan(2.5 * busy.tail()[0].data.length);
});

test('the patches after a damaged checkpoint are passed over, and the steps run in their place', () => {
  const { simulation, journal, store, batch, play, tail, recovered } = journalled({
    rows: 1200,
    changes: 30,
    tickMs: TICK_MS,
    durability,
  });
  while (store.records.filter(isWhole).length < 3 || !tail().some(isPatch)) play(1);
  batch(() => journal.writeAll(false));
  const [older, damaged] = store.records.filter(isWhole).slice(-2);
  const records = store.records.filter(({ seq }) => seq >= older.seq && seq !== damaged.seq);
  const { state, steps } = atNewestPatch(records);
  for (const given of [records, [...state, ...steps]]) {
    const { simulation: back, warnings } = recovered(given);
    expect(warnings).toEqual([]);
    expect(stateOf(back) === stateOf(simulation)).toBe(true);
  }
});

test('rules that are not deterministic, or no longer load, resume from the newest patch', () => {
  let calls = 0;
  const afterTick = (world) => void (world.globals.rung = ++calls);
  const { play, tail, recovered } = journalled({ rows: 1200, tickMs: TICK_MS, durability, afterTick });
  while (tail().filter(isPatch).length < 2 || isPatch(tail().at(-1))) play(1);
  const patch = tail().findLast(isPatch);
  const { tick } = decodeSnapshot(patch).state;
  const { simulation, rewoundTo, warnings } = recovered();
  expect([simulation.data.tick, rewoundTo, warnings.length]).toEqual([tick, patch.seq, 1]);
  expect(recovered(atNewestPatch(tail()).state, { orphaned: true }).simulation.data.tick).toBe(tick);
});

test.each([true, false])('a replay goes through patches (journal: %s)', async (journal) => {
  const settings = { rows: 1200, changes: 5, tickMs: TICK_MS, durability: { ...durability, journal } };
  const { game, store, play } = journalled(settings);
  play(45);
  const patches = store.records.filter(isPatch).map((patch) => decodeSnapshot(patch).state.tick);
  expect(patches.length).toBeGreaterThan(1);
  const records = [...store.records.filter(({ seq }) => seq >= store.records.findLast(isWhole).seq)];
  expect(await replay({ level, records }, async () => game, patches[0])).toMatchObject({
    outcome: 'matched',
    tick: patches[0],
    gaps: [],
  });
});
