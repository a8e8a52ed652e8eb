import { expect, test } from 'vitest';
import { drawLabels, type Label } from './labels.js';

/** What is written by a pen whose every code unit is half as wide as the font is high. */
function written(labels: Label[]): string[] {
  const texts: string[] = [];
  const pen = {
    measureText: (text: string) => ({ width: 50 * text.length }),
    strokeText() {},
    fillText: (text: string) => texts.push(text),
  };
  drawLabels(pen as never, labels);
  return texts;
}

test('a label that would cover an earlier one is left out', () => {
  const at = (text: string, x: number, y: number) => ({ text, x, y });
  expect(written([at('first', 0, 0), at('over', 20, 5), at('beside', 60, 0), at('below', 0, 20)])).toEqual([
    'first',
    'beside',
    'below',
  ]);
});

test('a wide name is cut between whole characters', () => {
  expect(written([{ text: '🏳️‍🌈'.repeat(5), x: 0, y: 0 }])).toEqual([`${'🏳️‍🌈'.repeat(3)}…`]);
});
