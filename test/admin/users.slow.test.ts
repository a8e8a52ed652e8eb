import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { apiOf } from '../support/clients/api.js';
import { CLI, scratchFolder, serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { postgresForFile } from '../support/services/postgres.js';
import { until } from '../support/until.js';

const emptyDatabase = postgresForFile();

/** Runs `tickwell users` on a folder, and gives what it printed and any warning, or else its exit code and complaint. */
const usersIn = (data: string) => async (args: string[], input?: string) => {
  const child = spawn(process.execPath, [CLI, 'users', ...args, '--data', data]);
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return code ? `${code} ${stderr}` : stdout + (/^Warning: .*/m.exec(stderr)?.[0] ?? '');
};

test('accounts and bans are managed before a server has ever run, and then while it runs', async () => {
  const data = join(scratchFolder(), 'data');
  const users = usersIn(data);
  expect(await users(['list'])).toContain('holds no Tickwell data');
  expect(existsSync(data)).toBe(false);
  expect(await users(['add', 'Ada L', '--role', 'admin'], '\ufeffpäss word\r\n')).toMatch(
    /^Added Ada L \(account 1\) as an admin\nWarning: Ada L is an admin, and the password is weak/,
  );
  expect(await users(['ban', '--address', '192.0.2.9/24', '--reason', 'Spam', '--for', '2w'])).toMatch(
    /^Banned 192\.0\.2\.0\/24 until .* UTC\n$/,
  );

  const server = await serverHere({ data, demo: false, games: [RANKED_GAMES], hosts: 1 });
  const [ada, guest] = [await sessionOn(server), await sessionOn(server)];
  expect(await ada.signIn('Ada L', 'päss word')).toMatchObject({ admin: true });
  const { token } = ada;
  const seat = await guest.play('duel');
  expect(await users(['ban', '--id', '2', '--reason', 'Cheating'])).toBe('Banned Guest 2 (account 2)\n');
  expect(await seat.closed).toMatchObject({ code: 'banned' });
  expect(await users(['password', 'ada_l'], 'another')).toMatch(/^Ada L has a new password.*\nWarning: .* is weak/);
  await until(() => !ada.account);
  expect((await apiOf(server, token)('GET /account')).status).toBe(401);
  await ada.signIn('Ada L', 'another');

  const [list, bans, noPassword, badTime] = await Promise.all([
    users(['list', '--guests']),
    users(['bans']),
    users(['add', 'Bob']),
    users(['ban', 'Bob', '--reason', 'x', '--for', '7']),
  ]);
  expect(list).toMatch(/^ +ID .*\n +1 +admin +member +[\d-]{10} +no +Ada L\n +2 +player +guest +\S+ +yes +Guest 2\n$/);
  expect(bans).toMatch(/^Guest 2 \(account 2\), by tickwell users, from .*: Cheating\n192\.0\.2\.0\/24, .*: Spam\n$/);
  expect(noPassword).toMatch(/^1 tickwell: No password was given/);
  expect(badTime).toMatch(/^1 .*such as 30m/);
  expect(server.log()).toContain('[Admin] tickwell users set the password of Ada L (account 1)');
  expect(server.log()).not.toContain('another');

  await server.close();
  expect(await users(['unban', 'Guest 2'])).toBe('Lifted the ban of Guest 2 (account 2)\n');
}, 240_000);

test('with PostgreSQL, the command needs no folder, and a running server keeps backup from its own', async (context) => {
  const { url: database } = await emptyDatabase(context);
  const data = join(scratchFolder(), 'data');
  const users = usersIn(data);
  expect(await users(['add', 'Ada', '--database', database], 'secret\n')).toContain('Added Ada (account 1)');
  expect(existsSync(data)).toBe(false);

  const server = await serverHere({ data, database, demo: false, games: [RANKED_GAMES], hosts: 1 });
  const ada = await sessionOn(server);
  await ada.signIn('Ada', 'secret');
  const seat = await ada.play('duel');
  expect(await users(['ban', 'Ada', '--reason', 'Rude', '--for', '1h'])).toContain('Banned Ada (account 1) until');
  expect(await seat.closed).toMatchObject({ code: 'banned' });
  const [list, elsewhere, backup] = await Promise.all([
    users(['list']),
    users(['list', '--database', `${database}_other`]),
    tickwell('backup', `${data}-copy`, '--data', data).exited,
  ]);
  expect(list).toMatch(/member +\d{4}-\d\d-\d\d +yes +Ada\n$/);
  expect(elsewhere).toMatch(/^1 .*does not use postgres:/);
  expect(backup.stderr).toContain('The server keeps its data in PostgreSQL');
}, 240_000);
