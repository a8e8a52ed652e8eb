import { expect, test } from 'vitest';
import { mailText } from './mail-text.js';

const textOf = (name: string, payload: Record<string, unknown>) =>
  mailText({ name, payload }, (fields) => Object.entries(fields).join())?.join(' ');

test('a letter without fields has no brackets, and a game’s own event is left alone', () => {
  expect(textOf('@received', { from: 'inn/main', input: 'close', payload: {} })).toBe('Received close from inn/main');
  expect(textOf('@transferred', { to: 'cave 7', players: ['Ann', 'Bob'] })).toBe('Left Ann, Bob for cave 7');
  expect(textOf('posted', { to: 'cave 7' })).toBeUndefined();
});
