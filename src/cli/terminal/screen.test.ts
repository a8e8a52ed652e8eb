import { expect, test } from 'vitest';
import { Screen } from './screen.js';

const SIZE = { columns: 6, rows: 3 };

function recorded() {
  const writes: string[] = [];
  return { writes, screen: new Screen((text) => writes.push(text.replaceAll('\x1b[', '^'))) };
}

test('a redraw is one write of the lines that changed, or none', () => {
  const { screen, writes } = recorded();
  screen.show(['one', 'two'], SIZE);
  screen.show(['one', 'two'], SIZE);
  screen.show(['1', 'two', '3', 'below the screen'], SIZE);
  screen.show(['1'], SIZE);
  expect(writes).toEqual(['^1;1Hone^K^2;1Htwo^K^3;1H^K', '^1;1H1^K^3;1H3^K', '^2;1H^K^3;1H^K']);
});

test('after forget, every line is written again', () => {
  const { screen, writes } = recorded();
  screen.show(['one'], SIZE);
  screen.forget();
  screen.show(['one'], SIZE);
  expect(writes).toEqual([writes[0], writes[0]]);
});

test('a line is cut at the edge, and its last character is not erased', () => {
  const { screen, writes } = recorded();
  screen.show(['abcdefgh'], { columns: 6, rows: 1 });
  expect(writes).toEqual(['^1;1H^Kabcdef']);
});
