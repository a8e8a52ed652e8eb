import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DataFolder } from '../../src/store/data-folder.js';
import { backUp } from '../../src/store/sqlite/backup.js';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { scratchFolder, serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';
import { serverWithAdmin } from './setup.js';

test('a backup taken during play brings back worlds, accounts, scores and bans, as of one moment', async () => {
  const { server, admin } = await serverWithAdmin();
  await admin('POST /admin/bans', { name: 'luigi', reason: 'Cheating' });
  const ada = await sessionOn(server);
  await ada.register('Ada', 'secret');
  const seat = await ada.join((await ada.run('duel')).id);
  let points = 0;
  const score = () => seat.send('score', { points: ++points });
  await score();

  const copy = join(scratchFolder(), 'copy');
  const run = tickwell('backup', copy, '--data', server.data);
  await until(() => score().then(() => run.child.exitCode !== null));
  expect(await run.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('Running worlds: 1.') });
  expect([readdirSync(copy).sort(), statSync(copy).mode & 0o777]).toEqual([['format', 'tickwell.db'], 0o700]);
  await score();

  const restored = await serverWithAdmin({ data: copy });
  const back = await sessionOn(restored.server, { token: ada.token });
  expect((await back.signIn('Ada', 'secret')).id).toBe(ada.account.id);
  expect((await back.join(seat.world)).player).toBe(seat.player);
  // The world counts each score, and the nth is worth n points, so all three must tell of the same moment.
  const counted = (await restored.admin(`GET /admin/worlds/${seat.world}`)).body.tables.globals.items[0].secret;
  expect([counted >= 1, counted < points]).toEqual([true, true]);
  expect((await back.leaderboard('duel')).own).toMatchObject({ value: counted, played: counted });
  expect(await back.saved('duel')).toMatchObject({ best: counted });
  await expect(back.signIn('luigi', 'OkeyDokey')).rejects.toMatchObject({ code: 'banned' });
});

test('a backup replaces nothing, and one that fails leaves nothing', async () => {
  const server = await serverHere({ games: [RANKED_GAMES], demo: false, hosts: 1 });
  await server.close();
  const [from, parent] = [new DataFolder(server.data), scratchFolder()];
  const to = (...path: string[]) => new DataFolder(join(parent, ...path));
  expect(backUp(from, to('first'))).toMatchObject({ accounts: 0, runningWorlds: 0 });
  expect(() => backUp(from, to('first'))).toThrow('exists already');
  expect(() => backUp(from, to('missing', 'second'))).toThrow('There is no folder');
  writeFileSync(from.database, 'Not a database, but long enough to be read as the header of one. '.repeat(20));
  expect(() => backUp(from, to('second'))).toThrow(/^Cannot back .* file is not a database/);
  expect(readdirSync(parent)).toEqual(['first']);
});

test('with PostgreSQL, the command says to use pg_dump', async () => {
  const parent = scratchFolder();
  const run = tickwell('backup', join(parent, 'copy'), '--database', 'postgres://tickwell@127.0.0.1/tickwell');
  expect(await run.exited).toMatchObject({ code: 1, stderr: expect.stringContaining('pg_dump') });
  expect(readdirSync(parent)).toEqual([]);
});
