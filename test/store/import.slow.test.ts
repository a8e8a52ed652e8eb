import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Migrator } from 'kysely';
import { expect, test } from 'vitest';
import { DataFolder } from '../../src/store/data-folder.js';
import { MIGRATIONS } from '../../src/store/migrations/migrations.js';
import { importFolder } from '../../src/store/postgres/import.js';
import { openSqlite } from '../../src/store/sqlite/backend.js';
import { add, answering, ledgers, operatorOn, playerOn, throughRestart } from '../fixtures/ledger.js';
import { scratchFolder, serverProcess, tickwell } from '../support/process/servers.js';
import { storeAt } from '../support/services/databases.js';
import { postgresForFile, runSql } from '../support/services/postgres.js';
import { sql } from '../support/stored.js';
import { addGuests, addWorld, board, KILLED, member, pruneAll, record } from './writes.js';

const database = postgresForFile();

const filesIn = (folder: string) =>
  readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => [path, statSync(path).mtimeMs, readFileSync(path, 'base64')]);

test("a killed server's folder is imported untouched, and its players play on", async (context) => {
  const { postgres, url } = await database(context);
  const server = await serverProcess(...ledgers({}).flags);
  const { seat } = await playerOn(server);
  await add(seat, 3);
  await expect(importFolder(new DataFolder(server.data), url)).rejects.toThrow(/Another server has .* open/);
  await server.stop();

  const before = filesIn(server.data);
  const { code, stdout, all } = await tickwell('import', '--data', server.data, '--database', url).exited;
  expect([code, all]).toEqual([0, expect.stringMatching(/^scores +3$[\s\S]*^Imported /m)]);
  expect(stdout).not.toContain(postgres.password);
  expect(filesIn(server.data)).toEqual(before);

  const moved = await throughRestart([seat], () => serverProcess(...server.again, '--database', url));
  await answering(seat);
  await add(seat, 2);
  expect([seat.state.globals.total, await runSql(url, 'select total from standings')]).toEqual([5, [{ total: 5 }]]);
  expect((await (await operatorOn(moved)).run('ledger')).id).toBe(2);
});

test('every table comes over whole, ids go on, and a database in use is refused', async (context) => {
  const { url } = await database(context);
  const folder = new DataFolder(scratchFolder());
  const source = await storeAt(folder.database);
  const { id: named } = await source.query('register', member('nul\0\x01 é'));
  const guests = await addGuests(source, 1200);
  const [world, gone] = [await addWorld(source), await addWorld(source)];
  const scores = guests.map((account) => ({ account, points: account / 7 }));
  await source.query('append', [record(world, 1, 'snapshot', { scores, rankings: [[[named], [guests[0]]]] })]);
  await source.query('append', [record(world, 2)]);
  await source.query('mute', named, guests[0], 5);
  await source.query('deleteAccounts', guests.slice(-1));
  await source.query('endWorld', gone, KILLED);
  await pruneAll(source, Date.now() + 1000);
  const view = async (store) => [
    await board(store),
    await board(store, 'rating'),
    await store.query('ranks', 'g', 'total', { limit: 1, offset: 700 }, guests[0]),
    await store.query('accountById', named),
    await store.query('mutedBy', named),
    await store.query('tail', world),
  ];
  const expected = await view(source);
  await source.close();

  const { rows } = await importFolder(folder, url);
  const tables = await runSql(url, "select tablename from pg_tables where schemaname = 'public'");
  const others = tables.map(({ tablename }) => tablename).filter((table) => !rows.has(table));
  expect(others.sort()).toEqual(['kysely_migration', 'kysely_migration_lock', 'writers']);
  await expect(importFolder(folder, url)).rejects.toThrow('already has data');
  const target = await storeAt(url);
  expect(await view(target)).toEqual(expected);
  expect([await addGuests(target, 1), await addWorld(target)]).toEqual([[guests.at(-1) + 1], gone + 1]);
  await expect(importFolder(folder, url)).rejects.toThrow('another server has it open');
});

test('an import that fails leaves no row, and an older folder stays as old as it was', async (context) => {
  const { url } = await database(context);
  const folder = new DataFolder(scratchFolder());
  await expect(importFolder(folder, url)).rejects.toThrow('holds no Tickwell data');
  const { db } = openSqlite(folder.database, false);
  await new Migrator({ db, provider: { getMigrations: async () => MIGRATIONS } }).migrateTo('001-accounts');
  await db.destroy();
  writeFileSync(join(folder.path, 'format'), '1\n');
  writeFileSync(join(folder.path, 'lock'), '');
  sql(folder.path, "insert into accounts (kind, role, created_at) values ('guest', 'player', 0)");
  sql(folder.path, "insert into tokens values ('hash', 1, 'no number')");
  await expect(importFolder(folder, url)).rejects.toThrow(/Cannot import into postgres:.*no number/);
  expect(await runSql(url, 'select from accounts')).toEqual([]);

  sql(folder.path, 'update tokens set created_at = 0');
  const before = filesIn(folder.path);
  expect((await importFolder(folder, url)).rows.get('tokens')).toBe(1);
  expect(filesIn(folder.path)).toEqual(before);
});
