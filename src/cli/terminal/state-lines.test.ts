import { expect, test } from 'vitest';
import { shown } from './state-lines.js';

test('numbers are short, and a small one is not shown as 0', () => {
  expect(shown([12.34567, Math.fround(0.0004), -0.5, 0])).toBe('[12.346,0.0004,-0.5,0]');
});
