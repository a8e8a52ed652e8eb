import { expect, test } from 'vitest';
import { LEVELS } from './game.js';
import { loadLevel, parseLevel } from './level-file.js';

const parse = (text: string, encoding?: BufferEncoding) => parseLevel(Buffer.from(text, encoding), 'a.txt');

test.for(LEVELS)('the level %s loads, and is the same for both teams', async (name) => {
  const all = (await loadLevel(name)).tiles.join('');
  const swapped = [...all].reverse().map((tile) => ({ R: 'B', B: 'R' })[tile] ?? tile);
  expect(swapped.join('')).toBe(all);
});

test.for(['R.#\n#.B', 'R.#\r\n#.B\r\n', 'R.#\r#.B', '\ufeffR.#\n#.B\n', '\n  R.# \t\n\n  #.B\n\n'])(
  'a level may be saved as %j',
  (text) => expect(parse(text)).toEqual({ tiles: ['R.#', '#.B'] }),
);

test.for([
  ['\nR.#\n# B', 'a.txt, line 3: " " is no tile. Use one of # . R B'],
  ['R.#\n#B', 'a.txt, line 2 has 2 tiles, and the first has 3'],
  ['R..', 'a.txt has no place for blue to start. Mark one with B'],
  ['', 'a.txt has no place for red to start'],
  ['RB'.repeat(33), 'a.txt, line 1: a level has at most 64 by 64 tiles'],
  ['RB\n'.repeat(65), 'a.txt, line 65: a level has at most 64 by 64 tiles'],
])('a mistake is named: %j', ([text, message]) => expect(() => parse(text)).toThrow(message));

test('a level in UTF-16 is refused', () => {
  expect(() => parse('\ufeffRB', 'utf16le')).toThrow('a.txt is not UTF-8');
});
