import { expect, test } from 'vitest';
import { specsOf } from '../../game/schema/field.js';
import { t } from '../../game/schema/field-types.js';
import { NameMask } from './name-mask.js';

const maskOf = (deleted: string[], others: string[] = []) =>
  new NameMask([...deleted, ...others].map((name, i) => ({ account: i + 1, name, deleted: i < deleted.length })));

test.for([
  ['Pat', "Pat's go, PAT! (pat)", "Deleted player's go, Deleted player! (Deleted player)"],
  ['Pat', 'Patrick spat', 'Patrick spat'],
  ['Guest 7', 'Guest 71 ate Guest 7', 'Guest 71 ate Deleted player'],
  ['李小龍', '李小龍の勝ち', 'Deleted playerの勝ち'],
  ['.*$&', 'by.*$&!', 'byDeleted player!'],
  ['🐍', 'a🐍🐉', 'aDeleted player🐉'],
])('%s is hidden in %j where it is a whole word', ([name, text, masked]) => {
  expect(maskOf([name]).text(text)).toBe(masked);
});

test('a longer name of someone else stays whole, and a shared one stays only where it is known to be theirs', () => {
  const mask = maskOf(['Pat', 'Sam'], ['Pat Smith', 'Sam']);
  expect(mask.text('Pat Smith beat Pat and Sam')).toBe('Pat Smith beat Deleted player and Deleted player 2');
  expect([2, 4].map((account) => mask.nameOf({ account, name: 'Sam' }))).toEqual(['Deleted player 2', 'Sam']);
});

test('names are found at any depth and when cut to fit, but never in an enum', () => {
  const fields = specsOf({
    hand: t.enum('rock'),
    short: t.string(4),
    none: t.optional(t.string()),
    seers: t.audience(),
    scores: t.map(t.string(), t.list(t.record({ by: t.optional(t.string()) }))),
  });
  const scores = (key: string, by: string) => new Map([[key, [{ by }]]]);
  const payload = { id: 1, hand: 'rock', short: 'Bart', none: undefined, seers: [1, 'rock'] };
  expect(
    maskOf(['rock', 'Bartholomew']).payload(fields, { ...payload, scores: scores('rock', 'Bartholomew') }),
  ).toEqual({
    ...payload,
    short: 'Deleted player 2',
    seers: [1, 'Deleted player'],
    scores: scores('Deleted player', 'Deleted player 2'),
  });
});
