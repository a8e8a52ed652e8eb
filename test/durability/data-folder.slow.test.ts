import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hash } from '@node-rs/argon2';
import { Migrator } from 'kysely';
import { expect, test } from 'vitest';
import { DATA_FORMAT } from '../../src/store/data-format.js';
import { MIGRATIONS } from '../../src/store/migrations/migrations.js';
import { openSqlite } from '../../src/store/sqlite/backend.js';
import { ledgers } from '../fixtures/ledger.js';
import { scratchFolder, serverHere, serverProcess, sessionOn, tickwell } from '../support/process/servers.js';
import { sql } from '../support/stored.js';

const contents = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [path, statSync(path).mtimeMs, readFileSync(path, 'hex')]);

async function expectRefusedUntouched(data: string, reason: RegExp) {
  const before = contents(data);
  const refusal = await tickwell('serve', '--port', '0', '--http-port', '0', '--data', data).exited;
  expect(refusal).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(reason) });
  expect(contents(data)).toEqual(before);
}

test('a folder that another server has open is refused untouched', async () => {
  const server = await serverProcess(...ledgers({}).flags);
  await expectRefusedUntouched(server.data, /Another server has .* open/);
  expect(await (await sessionOn(server)).games()).toHaveLength(1);
});

test.each([
  [DATA_FORMAT + 1, /is from a newer Tickwell/],
  ['letters', /does not hold a data format/],
])('a folder of format %s is refused untouched', async (format, reason) => {
  const server = await serverProcess(...ledgers({}).flags);
  await server.stop();
  writeFileSync(join(server.data, 'format'), `${format}\n`);
  await expectRefusedUntouched(server.data, reason);
  expect((await tickwell('replay', '--data', server.data).exited).stderr).toMatch(reason);
});

/** A folder as the first migration left it, with one account. */
async function firstFormat() {
  const data = scratchFolder();
  const { db } = openSqlite(join(data, 'tickwell.db'), false);
  await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateTo('001-accounts');
  const peach = { kind: 'member', role: 'player', name: 'peach', name_key: 'peach', created_at: 0 };
  await db
    .insertInto('accounts')
    .values({ ...peach, password_hash: await hash('a-long-password') })
    .execute();
  await db.destroy();
  writeFileSync(join(data, 'format'), '1\n');
  return { games: ledgers({}).paths, data };
}

test('an older folder is migrated, and keeps its accounts', async () => {
  const settings = await firstFormat();
  const session = await sessionOn(await serverHere(settings));
  await session.signIn('peach', 'a-long-password');
  expect((await session.run('ledger')).id).toBe(1);
  expect(Number(readFileSync(join(settings.data, 'format'), 'utf8'))).toBe(DATA_FORMAT);
});

test('a migration that stops halfway leaves nothing behind', async () => {
  const settings = await firstFormat();
  sql(settings.data, 'create table scores (obstacle)');
  await expect(serverHere(settings)).rejects.toThrow('already exists');
  sql(settings.data, 'drop table scores');
  expect(await (await sessionOn(await serverHere(settings))).worlds()).toEqual([]);
});
