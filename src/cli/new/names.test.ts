import { expect, test } from 'vitest';
import { namesOf } from './names.js';

test.for([
  ['coin-rush', 'coin-rush', 'Coin Rush'],
  ["Zoë's  Café_2", 'zoes-cafe-2', "Zoë's Café 2"],
  ['.hidden', 'hidden', 'Hidden'],
  ['金币', 'game', '金币'],
  [`${'a'.repeat(39)}-b`, 'a'.repeat(39), `A${'a'.repeat(38)} B`],
])('the folder %s gives the id %s', ([folder, id, name]) => {
  expect(namesOf(folder)).toEqual({ id, name });
});

test.for([
  ['c#', 'fail on the "#"'],
  ['a:b', 'fail on the ":"'],
  ['two\nlines', 'fail on the "\n"'],
  ['+++', 'no letter or digit'],
  ['node_modules', 'npm keeps packages there'],
])('the folder %j is refused', ([folder, why]) => {
  expect(() => namesOf(folder)).toThrow(why);
});
