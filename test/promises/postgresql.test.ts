import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, test } from 'vitest';
import { postgresForFile, runSql } from '../support/services/postgres.js';
import { scratchFolder } from './checkout.js';
import { expectToOpenWhole } from './old-data.js';
import { RELEASES } from './releases.js';

const emptyDatabase = postgresForFile();

describe.for(RELEASES)('the PostgreSQL database of $name', (release) => {
  test.for(['crash', 'stop'])(
    'opens whole after a %s, and its worlds play on with stored code',
    async (stop, context) => {
      const { url } = await emptyDatabase(context);
      await runSql(url, gunzipSync(readFileSync(release.path(`postgresql-${stop}.sql.gz`))).toString());
      await expectToOpenWhole(release, `postgresql-${stop}`, { data: scratchFolder(), database: url }, 'stored');
    },
  );
});
