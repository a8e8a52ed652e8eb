import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PublicList, pageJsonOf } from './public-list.js';

const queries = fc.record(
  {
    game: fc.constantFrom('a', 'b', 'unknown'),
    joinable: fc.boolean(),
    order: fc.constantFrom('oldest', 'busiest'),
    offset: fc.nat(4),
    limit: fc.integer({ min: 1, max: 5 }),
  },
  { requiredKeys: [] },
);
const changes = fc.record({
  id: fc.constantFrom(1, 2, 3, 4, 5, 6, 7, 8, 9, 2 ** 31 - 1),
  players: fc.option(fc.nat(3)),
  open: fc.boolean(),
});

test('each page is what filtering and sorting all worlds would give', () => {
  const steps = fc.array(fc.tuple(fc.array(changes, { maxLength: 3 }), queries), { minLength: 40, maxLength: 80 });
  const property = fc.property(steps, (script) => {
    const worlds = new Map();
    const list = new PublicList((id) => worlds.get(id));
    for (const [changed, query] of script) {
      for (const { id, players, open } of changed) {
        if (players === null) worlds.delete(id);
        else worlds.set(id, { id, game: id % 2 ? 'a' : 'b', players, open, seats: 3 });
        list.touch(id);
      }
      const { game, joinable, order, offset = 0, limit = 25 } = query;
      const found = [...worlds.values()]
        .filter((world) => (!game || world.game === game) && (!joinable || (world.open && world.players < 3)))
        .sort((a, b) => (order === 'busiest' && b.players - a.players) || a.id - b.id);
      expect(JSON.parse(pageJsonOf(list.page(query)))).toEqual({
        worlds: found.slice(offset, offset + limit),
        total: found.length,
        players: found.reduce((sum, { players }) => sum + players, 0),
      });
    }
  });
  fc.assert(property, { seed: 3, numRuns: 50 });
});

test('a world is encoded once for each change, and no read has many changes to catch up on', () => {
  let reads = 0;
  const list = new PublicList((id) => ++reads && { id, game: 'a', players: 0 });
  for (let id = 1; id <= 5000; id++) list.touch(id);
  expect(reads).toBeGreaterThan(4700);
  const { version } = list;
  list.touch(7);
  expect([list.all().length, list.version, reads]).toEqual([5000, version, 5001]);
});
