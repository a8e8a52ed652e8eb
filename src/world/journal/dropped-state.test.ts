import { expect, test } from 'vitest';
import { defineGame, t } from '../../game/index.js';
import { LoadedGame } from '../engine/loaded-game.js';
import { Simulation } from '../engine/simulation.js';
import { requireNothingDropped } from './dropped-state.js';
import { encodeStored } from './records.js';
import { upgradeCopy } from './recover.js';
import { plainState, takeSnapshot } from './snapshot.js';

const code = (table: string, field: string) =>
  new LoadedGame(
    defineGame({
      id: 'typo',
      name: 'Typo',
      seats: { max: 4 },
      tables: { [table]: t.table({ player: t.owner(), [field]: t.int() }) },
    }).rules({ join: (world, player) => void world.tables[table].add({ player, [field]: player * 10 }) }),
    `${table}.${field}`,
  );

const join = { kind: 'join', person: { account: 1, name: 'A', guest: true }, profile: {}, saved: {} } as const;

test.each([
  ['field', code('runners', 'scroe'), true, [20, 0]],
  ['table', code('runers', 'score'), true, [20]],
  ['field', code('runners', 'scroe'), false, [0, 0]],
])('the values of a misspelt %s come back only where they are kept', (_what, misspelt, keepsDropped, scores) => {
  const right = code('runners', 'score');
  const move = (from, game) => upgradeCopy(from, { game, level: encodeStored({}), keepsDropped });
  const first = Simulation.create(right, { seed: new Uint8Array(32), options: {}, level: {} });
  for (const step of [join, join]) first.apply(step);
  const broken = move(move(first, misspelt), misspelt);
  for (const step of [{ kind: 'leave', player: 1 } as const, join]) broken.apply(step);
  const mended = takeSnapshot(move(broken, right));
  expect(plainState(mended).tables.runners.map(({ score }) => score)).toEqual(scores);
});

test.for([
  [{ tables: {} }, 'rows of lots'],
  [{ tables: { lots: t.table({ cost: t.int() }) } }, 'values of lots.price'],
  [{ globals: {} }, 'values of globals.gold'],
  [{ timers: {} }, 'timer close'],
])('a lasting game loses nothing by a changed name, unless its version rises: %#', ([change, lost]) => {
  const tables = { lots: t.table({ price: t.int() }) };
  const house = {
    id: 'house',
    name: 'House',
    seats: { max: 1 },
    lasting: true,
    globals: { gold: t.int() },
    tables,
    timers: { close: {} },
  };
  const stored = {
    lots: { fields: ['price'], rows: [[1, 5]] },
    globals: { fields: ['gold'], rows: [[0, 7]] },
    empty: { fields: ['x'], rows: [] },
  };
  const upgrade = (changes) => () =>
    requireNothingDropped(
      { version: 1, tables: stored, timers: [{ name: 'close' }] },
      defineGame({ ...house, ...changes }).schema,
    );
  expect(upgrade(change)).toThrow(`would lose its ${lost},`);
  for (const changes of [{}, { ...change, version: 2 }, { ...change, lasting: false }])
    expect(upgrade(changes)).not.toThrow();
});
