import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineGame, t } from '../index.js';
import { RowIds } from './row-ids.js';
import { TableSet } from './table-set.js';
import { UndoLog } from './undo-log.js';

function tableOf(fields) {
  const space = { x: -100, y: -100, width: 200, height: 200 };
  const { schema } = defineGame({
    id: 'test',
    name: 'Test',
    seats: { max: 1 },
    space,
    tables: { rows: t.table(fields) },
  });
  const set = new TableSet(schema, new RowIds(new Uint8Array(32)), new UndoLog());
  return { table: set.tables[1], set };
}

test('a loop goes oldest first, skips rows removed on the way, and does not reach those added', () => {
  const { table } = tableOf({ n: t.int() });
  const rows = [0, 1, 2, 3].map((n) => table.add({ n }));
  const visited = [];
  for (const row of table) {
    visited.push(row.n);
    table.remove(row);
    table.remove(rows[2]);
    table.add({ n: row.n + 10 });
  }
  expect(visited).toEqual([0, 1, 3]);
  expect([...table].map(({ id, n }) => [id, n])).toEqual([
    [5, 10],
    [6, 11],
    [7, 13],
  ]);
  expect([table.has(rows[0]), table.get(1), rows[3].n]).toEqual([false, undefined, 3]);
});

test('lookups by key and owner follow assignments', () => {
  const { table } = tableOf({ owner: t.owner(), name: t.string().key() });
  const [a, b] = [table.add({ owner: 1, name: 'a' }), table.add({ owner: 2, name: 'b' })];
  a.owner = 2;
  a.name = 'c';
  expect(table.ownedBy(2).map(({ id }) => id)).toEqual([a.id, b.id]);
  expect([table.ownedBy(1), table.byKey('a'), table.byKey('c')?.id]).toEqual([[], undefined, a.id]);
  expect(() => table.add({ owner: 1, name: 'b' })).toThrow('rows.name is a key, and another row already holds "b"');
  expect(() => (a.name = 'b')).toThrow('already holds');
  table.remove(b);
  a.name = 'b';
  expect(table.byKey('b')).toBe(a);
});

test('two rows never go on sharing a value', () => {
  const { table, set } = tableOf({ items: t.list(t.record({ n: t.int() })) });
  const [a, b] = [table.add({ items: [{ n: 1 }] }), table.add({ items: [] })];
  b.items.push(a.items[0]);
  set.settle();
  a.items[0].n = 2;
  expect(b.items).toEqual([{ n: 1 }]);
});

test('the state hash follows the state, not the way there', () => {
  const { table, set } = tableOf({ n: t.int() });
  const row = table.add({ n: 1 });
  const hashAt = (n) => {
    row.n = n;
    set.settle();
    return set.hash;
  };
  const [first, second, third] = [hashAt(1), hashAt(2), hashAt(1)];
  expect([first === second, first === third]).toEqual([false, true]);
});

test('ids of hidden rows are distinct, unordered, and leave no gap among the others', () => {
  const ids = new RowIds(new Uint8Array(32).fill(7));
  const hidden = Array.from({ length: 20_000 }, () => ids.next(false));
  expect(new Set(hidden).size).toBe(20_000);
  expect(hidden.filter((id, i) => id > hidden[i - 1]).length / 20_000).toBeCloseTo(0.5, 1);
  expect(ids.next(true)).toBe(1);
});

test('queries equal a search of every row, with extents, moves and places outside the space', () => {
  const coordinate = fc.integer({ min: -160, max: 160 });
  const extent = fc.oneof(fc.constant(0), fc.nat(8), fc.nat(90));
  const point = fc.record({ x: coordinate, y: coordinate });
  const shape = fc.record({ x: coordinate, y: coordinate, radius: extent, width: extent, height: extent });
  const gap = (row, { x, y }, width = 0, height = 0) =>
    Math.hypot(
      Math.max(0, Math.abs(row.x - x) - (row.width + width) / 2),
      Math.max(0, Math.abs(row.y - y) - (row.height + height) / 2),
    ) - row.radius;
  const ids = (rows) => rows.map(({ id }) => id);
  const rounds = fc.array(fc.tuple(fc.array(shape, { maxLength: 30, size: 'max' }), shape, point), { maxLength: 5 });
  const property = fc.property(rounds, (all) => {
    const { table } = tableOf({ x: t.x(), y: t.y(), radius: t.radius(), width: t.width(), height: t.height() });
    for (const [shapes, area, to] of all) {
      const before = [...table];
      shapes.forEach((given, i) => {
        if (i % 3 === 0 && before[i]) Object.assign(before[i], given);
        else if (i % 7 === 0 && before[i]) table.remove(before[i]);
        else table.add(given);
      });
      const rows = [...table];
      expect(ids(table.near(area, area.radius))).toEqual(
        ids(rows.filter((row) => gap(row, area) <= area.radius + 1e-9)),
      );
      const centre = { x: area.x + area.width / 2, y: area.y + area.height / 2 };
      expect(ids(table.within(area))).toEqual(
        ids(rows.filter((row) => gap(row, centre, area.width, area.height) <= 1e-9)),
      );

      const length = Math.hypot(to.x - area.x, to.y - area.y);
      const at = (distance) => ({
        x: area.x + ((to.x - area.x) * distance) / (length || 1),
        y: area.y + ((to.y - area.y) * distance) / (length || 1),
      });
      const hits = table.along(area, to, area.radius);
      expect(hits.map(({ distance }) => distance)).toEqual(hits.map(({ distance }) => distance).sort((a, b) => a - b));
      for (const row of rows) {
        const hit = hits.find((candidate) => candidate.row === row);
        if (hit) expect(gap(row, at(hit.distance))).toBeLessThan(area.radius + 1e-6);
        for (let distance = 0; distance < (hit?.distance ?? length); distance += 2) {
          if (gap(row, at(distance)) < area.radius - 1e-6)
            expect.fail(`Row ${row.id} is touched sooner, at ${distance}`);
        }
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
