import { expect, test } from 'vitest';
import { shortened } from './tables.js';

test('a number is shown to two places, and a whole one exactly, however large', () => {
  const numbers = [1.23456, -0.001, 413640904750051, 402916999461721, Number.MAX_SAFE_INTEGER, 1e307];
  expect(JSON.stringify(numbers, shortened)).toBe('[1.23,0,413640904750051,402916999461721,9007199254740991,1e+307]');
});
