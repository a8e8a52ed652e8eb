import { PassThrough } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { readKeys } from './keys.js';

function keysOf(...chunks: (string | Buffer)[]) {
  const input = new PassThrough();
  const names: string[] = [];
  readKeys(input, (name) => names.push(name));
  for (const chunk of chunks) input.emit('data', Buffer.from(chunk));
  return names;
}

test.for([
  ['arrows', '\x1b[A\x1b[B\x1b[C\x1b[D', ['up', 'down', 'right', 'left']],
  ['arrows in application mode', '\x1bOA\x1bOD', ['up', 'left']],
  ['characters', 'wQ {é🐍', ['w', 'Q', ' ', '{', 'é', '🐍']],
  ['editing keys', '\r\n\x7f\b\t\x1b[3~', ['enter', 'enter', 'backspace', 'backspace', 'tab', 'delete']],
  ['modified keys', '\x03\x1a\x1bq', ['ctrl-c', 'ctrl-z', 'alt-q']],
  ['an unknown sequence', '\x1b[99~a', ['a']],
] as const)('%s', ([, bytes, names]) => {
  expect(keysOf(bytes)).toEqual(names);
});

test('a key may be split between reads', () => {
  expect(keysOf('\x1b', '[', 'A', Buffer.of(0xc3), Buffer.of(0xa9))).toEqual(['up', 'é']);
});

test('Escape counts once nothing has followed it', async () => {
  const names = keysOf('\x1b');
  await vi.waitUntil(() => names.length, { timeout: 60_000 });
  expect(names).toEqual(['escape']);
});
