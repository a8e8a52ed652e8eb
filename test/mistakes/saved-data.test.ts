import { defineGame, t } from 'tickwell';
import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import { recordOf } from '../../src/world/engine/saved-record.js';
import { readSaved } from '../../src/world/journal/read-saved.js';
import { decodeStored, encodeStored } from '../../src/world/journal/records.js';

const game = (saved, version = 1, rules = {}) =>
  defineGame({ id: 'keep', name: 'Keep', version, seats: { max: 2 }, saved }).rules(rules);

/** What is stored after a player has joined with a record, and the game has saved some changes. */
function savedBy(code, stored, changes = {}) {
  const { saved, kept } = readSaved(code, stored);
  return decodeStored(encodeStored(recordOf({ saved: { ...saved, ...changes }, kept }, code.schema.version)));
}

test('a field that leaves the schema is kept at any depth, so that a rollback finds it', () => {
  const item = (more) => t.record({ name: t.string(), ...more });
  const fields = (more) => ({
    gold: t.int(),
    pet: item(more),
    bag: t.list(item(more)),
    boxes: t.map(t.string(), item(more)),
    ...more,
  });
  const [before, after] = [game(fields({ xp: t.int() })), game(fields({ exp: t.int() }))];
  const [a, b] = [
    { name: 'a', xp: 1 },
    { name: 'b', xp: 2 },
  ];
  const stored = { gold: 0, xp: 9000, pet: a, bag: [a, b], boxes: new Map([['x', b]]) };
  const { saved } = readSaved(after, stored);
  expect(saved).not.toHaveProperty('xp');
  const changes = { gold: 5, pet: { name: 'c', exp: 0 }, bag: [{ name: 'new', exp: 0 }, saved.bag[1]] };
  expect(readSaved(before, savedBy(after, stored, changes)).saved).toEqual({
    ...stored,
    gold: 5,
    pet: { name: 'c', xp: 1 },
    bag: [{ name: 'new', xp: 0 }, b],
  });
});

test('upgradeSaved runs for a record of a lower version, and no more once that is stored again', () => {
  const versions = [];
  const upgradeSaved = (old, version) => versions.push(version) && { exp: old.xp * 10 };
  const [first, third] = [game({ xp: t.int() }), game({ exp: t.int() }, 3, { upgradeSaved })];
  const stored = savedBy(third, savedBy(third, { xp: 9 }), { exp: 91 });
  expect([readSaved(third, stored).saved, versions]).toEqual([{ exp: 91 }, [1]]);
  expect(readSaved(third, undefined).saved).toEqual({ exp: 0 });
  // What was played during a rollback is carried forward again.
  expect(readSaved(third, savedBy(first, stored, { xp: 20 })).saved).toEqual({ exp: 200 });
});

const bagOf = (...items) => ({ bag: t.list(t.enum(...items)), gold: t.int() });

test('a value that does not fit locks nobody out, and is found again by code that it fits', () => {
  const [wide, narrow] = [game(bagOf('axe', 'bow')), game(bagOf('axe'))];
  const stored = { bag: ['bow', 'axe'], gold: 1 };
  const { saved, problem } = readSaved(narrow, stored);
  expect([saved, problem.error.message]).toEqual([{ bag: ['axe'], gold: 1 }, expect.stringContaining('saved.bag[]')]);
  const played = savedBy(narrow, savedBy(narrow, stored, { gold: 2 }), { gold: 3 });
  expect(readSaved(wide, played)).toEqual({ saved: { ...stored, gold: 3 } });

  const changed = savedBy(wide, savedBy(narrow, stored, { bag: [] }));
  expect(changed).toMatchObject({ bag: [], 'tickwell unfit': { bag: { was: stored.bag } } });
  const mended = game(bagOf('axe'), 1, { upgradeSaved: ({ bag }) => ({ bag: bag.map(() => 'axe') }) });
  expect(readSaved(mended, played).saved.bag).toEqual(['axe', 'axe']);
});

test.each([
  ['throws', (old) => old.misspelt.xp, "reading 'xp'"],
  ['returns nothing', () => {}, 'must return an object'],
  ['misspells a field', (old) => ({ epx: old.xp }), 'epx, which is no field'],
  ['gives a wrong value', () => ({ exp: 'much' }), 'saved.exp must be'],
])('an upgradeSaved that %s is run again when it is mended', (_how, upgradeSaved, message) => {
  const fields = { exp: t.int(), gold: t.int() };
  const broken = game(fields, 2, { upgradeSaved });
  expect(readSaved(broken, { xp: 9 }).problem.error.message).toContain(message);
  const mended = game(fields, 2, { upgradeSaved: (old) => ({ exp: old.xp }) });
  expect(readSaved(mended, savedBy(broken, { xp: 9 }, { gold: 4 })).saved).toEqual({ exp: 9, gold: 4 });
});

test('a value that does not fit leaves the rest of an upgrade standing', () => {
  const upgradeSaved = (old, version) => (version < 2 ? { ...old, gold: old.coins } : {});
  const [narrow, wide] = [['axe'], ['axe', 'bow']].map((items) => game(bagOf(...items), 2, { upgradeSaved }));
  const stored = { coins: 9000, bag: ['axe', 'bow'] };
  expect(readSaved(narrow, stored).saved).toEqual({ gold: 9000, bag: ['axe'] });
  expect(readSaved(wide, savedBy(narrow, stored, { gold: 10 })).saved).toEqual({ gold: 10, bag: ['axe', 'bow'] });
});

test('a test can join with what an older version stored', async () => {
  const world = await startWorld(
    game({ exp: t.int() }, 2, {
      upgradeSaved: (old) => ({ exp: old.xp * 2 }),
      join: (w, player) => w.save(player, { exp: w.saved(player).exp + 1 }),
    }),
  );
  world.join({ saved: { xp: 4 }, savedVersion: 1 }).leave();
  expect(world.saved.get(1)).toEqual({ exp: 9 });
  world.join({ account: 1 });
  world.join({ saved: { exp: 1 } });
  expect([...world.saved.values()]).toEqual([{ exp: 10 }, { exp: 2 }]);
});
