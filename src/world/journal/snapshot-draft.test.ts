import { expect, test } from 'vitest';
import { warehouse } from '../../../test/fixtures/warehouse.js';
import type { Clock } from '../../base/clock.js';
import { LoadedGame } from '../engine/loaded-game.js';
import { Simulation } from '../engine/simulation.js';
import { SnapshotDraft } from './snapshot-draft.js';
import { listsOf } from './world-lists.js';

const ROWS = 8000;

/** A whole draft, on a clock by which every chunk uses up a slice's time, as while the collector marks. */
function slowDraft() {
  const game = new LoadedGame(warehouse({ rows: ROWS }), 'test');
  const simulation = Simulation.create(game, { seed: new Uint8Array(32).fill(7), options: {}, level: {} });
  simulation.apply({ kind: 'start' });
  const { data } = simulation;
  const crates = listsOf(data).findIndex((list) => [...list.keys()].length === ROWS);
  const ids = [...listsOf(data)[crates].keys()];
  const { rows } = data.tables.tables[1];
  const { get } = rows;
  let [now, read] = [0, 0];
  rows.get = (id) => {
    read++;
    return get.call(rows, id);
  };
  const clock = { now: () => (now += 10) } as Clock;
  const draft = new SnapshotDraft(data, false);
  draft.firstSlice(clock);
  return (changes: number) => {
    for (const id of ids.slice(0, changes)) draft.note(crates, id);
    read = 0;
    return { isCurrent: draft.slice(clock), read };
  };
}

test('a slice ends on time, however many rows changed, while the draft is not far behind', () => {
  const sliceAfter = slowDraft();
  for (let tick = 0; tick < 4; tick++) {
    const { read } = sliceAfter(500);
    expect(read).toBeGreaterThan(0);
    expect(read).toBeLessThanOrEqual(256);
  }
});

test.each([
  [500, 30],
  [ROWS, 1],
])('with %d changes before each slow slice, a draft catches up within %d slices', (changes, most) => {
  const sliceAfter = slowDraft();
  let slices = 1;
  while (slices <= most && !sliceAfter(changes).isCurrent) slices++;
  expect(slices).toBeLessThanOrEqual(most);
});
