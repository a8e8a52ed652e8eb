import { expect, test } from 'vitest';
import { shortened } from './tables.js';

test('a number is shown to two places or four digits, and a whole one exactly, however large', () => {
  const shown = (...numbers: number[]) => JSON.stringify(numbers, shortened);
  expect(shown(1.23456, 123.456, Math.fround(0.004), -0.001, 1.004, 2e-9)).toBe(
    '[1.235,123.46,0.004,-0.001,1.004,2e-9]',
  );
  expect(shown(413640904750051, 402916999461721, Number.MAX_SAFE_INTEGER, 1e307)).toBe(
    '[413640904750051,402916999461721,9007199254740991,1e+307]',
  );
});
