import { describe, test } from 'vitest';
import { expectToOpenWhole } from './old-data.js';
import { RELEASES } from './releases.js';

describe.for(RELEASES)('the data folder of $name', (release) => {
  test.for([
    ['crash', 'stored'],
    ['stop', 'stored'],
    ['crash', 'rebuilt'],
  ] as const)('opens whole after a %s, and its worlds play on with %s code', ([stop, code]) =>
    expectToOpenWhole(release, `sqlite-${stop}`, { data: release.unpack(`sqlite-${stop}.tar.gz`) }, code),
  );
});
