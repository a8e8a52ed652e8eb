import { expect, test } from 'vitest';
import { covers, rangeOf, rangeText } from './address-range.js';

test.for([
  [' 203.0.113.7 ', '203.0.113.7'],
  ['203.0.113.7/32', '203.0.113.7'],
  ['203.0.113.77/24', '203.0.113.0/24'],
  ['1.2.3.4/0', '0.0.0.0/0'],
  ['::FFFF:203.0.113.7', '203.0.113.7'],
  ['::ffff:cb00:7107/120', '203.0.113.0/24'],
  ['2001:0DB8:0:1:2:3:4:5/64', '2001:db8:0:1::/64'],
  ['fe80::1%eth0', 'fe80::1'],
  ['::1', '::1'],
  ['::/0', '::/0'],
])('%s is written %s', ([given, text]) => {
  expect(rangeText(rangeOf(given))).toBe(text);
  expect(rangeOf(text)).toEqual(rangeOf(given));
});

test.for([
  '',
  'mario',
  '1.2.3',
  '1.2.3.256',
  '01.2.3.4',
  '1.2.3.4/33',
  '1.2.3.4/',
  '10.0.0.0/8/8',
  '::/129',
  '1::2::3',
  'account 7',
])('"%s" is no range', (text) => {
  expect(rangeOf(text)).toBeUndefined();
});

test.for([
  ['10.1.0.0/17', '10.1.127.255', true],
  ['10.1.0.0/17', '10.1.128.0', false],
  ['10.1.0.0/17', '::ffff:10.1.0.9', true],
  ['0.0.0.0/0', '2001:db8::1', false],
  ['2001:db8::/33', '2001:db8:7fff::1', true],
  ['2001:db8::/33', '2001:db8:8000::', false],
  ['::/0', undefined, false],
] as const)('%s covers %s: %s', ([range, address, isCovered]) => {
  expect(covers(rangeOf(range), address)).toBe(isCovered);
});
