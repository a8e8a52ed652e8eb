import { expect, test } from 'vitest';
import { DATA_FORMAT } from './data-format.js';
import { MIGRATIONS } from './migrations/migrations.js';

test('the data format is the number of migrations', () => {
  expect(DATA_FORMAT).toBe(Object.keys(MIGRATIONS).length);
});
