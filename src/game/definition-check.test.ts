import { expect, test } from 'vitest';
import { defineGame, t } from './index.js';

const base = { id: 'coins', name: 'Coins', seats: { max: 2 } };
const table = (fields) => ({ tables: { rows: t.table(fields) } });

test.for([
  [{ tickMS: 40 }, 'tickMS is not known. Use one of: id, name'],
  [{ seats: { max: 0 } }, 'seats.max must be a whole number above 0'],
  [{ tables: { rows: { x: t.x() } } }, 'tables.rows must be made with t.table'],
  [table({ n: t.int }), 'tables.rows.n must be a field, such as t.int()'],
  [table({ id: t.int() }), 'tables.rows.id is given by the engine'],
  [table({ x: t.x(), y: t.y() }), 'tables.rows has a position, so the game needs space'],
  [{ ...table({ x: t.x() }), space: { width: 1, height: 1 } }, 'tables.rows needs both t.x() and t.y()'],
  [
    table({ card: t.int().visibleTo('owner') }),
    'tables.rows.card is visible to its owner, so tables.rows needs a t.owner() field',
  ],
  [table({ card: t.int().visibleTo('team') }), 'tables.rows.card is visible to "team"'],
  [table({ cards: t.list(t.int().visibleTo('nobody')) }), 'tables.rows.cards[] cannot have visibleTo'],
  [table({ other: t.ref('row') }), 'tables.rows.other refers to the table "row"'],
  [table({ n: t.int({ min: 2, max: 1 }) }), 'tables.rows.n needs a min that is not above its max'],
  [table({ n: t.int({ max: 1 }).default(2) }), 'the default of tables.rows.n must be'],
  [{ options: { size: t.int() } }, 'options.size needs a .default'],
  [{ controls: { x: t.int() } }, 'controls are read once a tick, so the game needs tickMs'],
])('a mistake in a schema names the game, the field and the fix: %#', ([mistake, message]) => {
  expect(() => defineGame({ ...base, ...mistake })).toThrow(`Game "coins": ${message}`);
});

test.for([
  [{}, 'inputs.jump has no handler. Add on.jump to the rules'],
  [{ on: { jump() {}, duck() {} } }, 'on.duck handles nothing. Declare duck under inputs'],
  [{ on: { jump() {} }, tick() {} }, 'tick never runs without tickMs'],
  [{ on: { jump() {} }, text: { receive() {} } }, 'text.receive is not known. Use one of: open, idleMs'],
  [{ on: { jump() {} }, text: { open() {}, idleMs: '5s' } }, 'text.idleMs must be above 0'],
  [{ on: { jump() {} }, adapters: { '/feed': () => {} } }, 'adapters["/feed"] needs an open function'],
  [{ on: { jump() {} }, onJoin() {} }, 'onJoin is not known'],
])('a mistake in the rules does too: %#', ([rules, message]) => {
  expect(() => defineGame({ ...base, inputs: { jump: {} } }).rules(rules)).toThrow(`Game "coins": ${message}`);
});
