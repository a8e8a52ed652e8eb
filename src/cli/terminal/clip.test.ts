import { expect, test } from 'vitest';
import { clip, wrap } from './clip.js';

test.for([
  ['abcdefg', 'abcde', 5],
  ['漢字漢字', '漢字', 4],
  ['a한글b', 'a한글', 5],
  ['🐍🐍🐍', '🐍🐍', 4],
  ['❤️❤️', '❤️❤️', 4],
  ['e\u0301e\u0301', 'e\u0301e\u0301', 2],
] as const)('%s in five columns', ([line, text, width]) => {
  expect(clip(line, 5)).toEqual({ text, width });
});

test('control characters show as escapes', () => {
  expect(clip('\x1b[2J\x9b\r\x07\u202e', 80).text).toBe('\\u{1b}[2J\\u{9b}\\u{d}\\u{7}\\u{202e}');
});

test.for([
  ['back in five minutes', 7, ['back in', 'five', 'minutes']],
  ['再起動します', 5, ['再起', '動し', 'ます']],
  ['再起', 1, ['再', '起']],
  ['short', 80, ['short']],
] as const)('%s is wrapped at %i columns', ([text, columns, lines]) => {
  expect(wrap(text, columns)).toEqual(lines);
});
