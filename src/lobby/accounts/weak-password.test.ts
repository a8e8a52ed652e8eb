import { expect, test } from 'vitest';
import { weaknessOf } from './weak-password.js';

test.for([
  'x',
  'Tr0ub4dor&3',
  '🙂🙃😀😃😄😁',
  'aaaaaaaaaaaaaaaa',
  'monkeymonkeymonkey',
  '123456789012',
  'qwertyuiop123',
  'P@ssw0rd2031!',
  'ada_lovelace 1815',
  'tickwell-admin',
])('%s is weak', (password) => {
  expect(weaknessOf(password, 'Ada Lovelace')).toBeDefined();
});

test.for(['plum gravel onset', 'k7Qw-z0Lp-93xV', 'c41f9e07ab52d688', 'съешь ещё этих булок'])(
  '%s passes',
  (password) => {
    expect([weaknessOf(password, 'Ada Lovelace'), weaknessOf(password, 'a')]).toEqual([undefined, undefined]);
  },
);
