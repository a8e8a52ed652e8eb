import { expect, test } from 'vitest';
import { PLAYING_MODES, terminal, USUAL_MODES } from '../support/clients/tmux.js';
import { gameFile, serverHere, serverProcess, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

test.for([
  ['the arrow keys', 'Down', 'Left', 'Up'],
  ['WASD', 's', 'a', 'w'],
])('Snake is played over UDP with %s, and q restores the terminal', async ([, down, left, up], context) => {
  const [screen, server] = [await terminal(context), await serverHere({ games: ['snake'] })];
  const run = screen.tickwell('play', 'snake', '--url', server.url);
  const board = await screen.shows(/^q quits \| UDP \| \d+ ms \| \d+% loss.*\n$/m);
  expect(board.split('\n')[0].trim()).toBe('+'.repeat(41));
  expect(screen.modes()).toEqual(PLAYING_MODES);

  // The snake may crash at any moment and face right again, so each turn is asked for until it is seen.
  for (const [heading, ...keys] of [
    ['down', down],
    ['left', down, left],
    ['up', up],
  ]) {
    await until(() => screen.text().includes(`heading ${heading}`) || screen.press(...keys));
  }
  screen.press('q');
  expect(await run.exitCode()).toBe(0);
  expect(await screen.shows('Exited')).not.toContain('+++');
  expect(screen.modes()).toEqual(USUAL_MODES);
  await until(() => server.log().includes('Everyone has left'));
});

test('a terminal that is too small says so, until it grows', async (context) => {
  const [screen, server] = [await terminal(context), await serverHere({ games: ['snake'] })];
  screen.tickwell('play', 'snake', '--url', server.url);
  await screen.shows('q quits');
  screen.resize(30, 10);
  expect(await screen.shows(/Needs 41x24\s+Has 30x10\s+q quits/)).not.toContain('+');
  screen.resize(41, 24);
  expect(await screen.shows(/^\+{41}\n(\+.{39}\+\n){19}\+{41}\nLength/)).not.toContain('small');
});

test('the arrow keys steer in the arena, and a spectator sees it', async (context) => {
  const [player, watcher] = [await terminal(context), await terminal(context)];
  const server = await serverHere({ games: ['arena'] });
  player.tickwell('play', 'arena', '--url', server.url);
  await player.shows('| UDP |');
  watcher.tickwell('play', 'arena', '--url', server.url, '--spectate');
  await watcher.shows('| spectating |');
  player.press('Left');
  await player.shows(/^@/m);
  player.press('Up');
  await player.shows(/^@/);
  expect(await watcher.shows(/^o/)).toContain('Players: 1');
});

test('--name asks for the password without echo, and --world joins that world', async (context) => {
  const [screen, server] = [await terminal(context), await serverHere({ games: ['rps'] })];
  const owner = await sessionOn(server);
  await owner.signIn('luigi', 'OkeyDokey');
  await owner.run('rps');
  const { id } = await owner.run('rps');
  const run = screen.tickwell('play', 'rps', '--url', server.url, '--name', 'mario', '--world', `${id}`);
  await screen.shows('Password for mario:');
  screen.type('Its-aMe');
  await screen.shows(`| world ${id}`);
  screen.press('p');
  await screen.shows('Your paper against');
  screen.press('q');
  expect(await run.exitCode()).toBe(0);
  expect(await screen.shows('Exited')).not.toContain('Its-aMe');
});

test('play goes on through a crash of the server', async (context) => {
  const [screen, server] = [await terminal(context), await serverProcess('--games', 'rps')];
  screen.tickwell('play', 'rps', '--url', server.url);
  await screen.shows('| UDP |');
  await server.stop('SIGKILL');
  await screen.shows('| reconnecting |');
  await serverProcess(...server.again);
  await screen.shows('q quits | UDP |');
  screen.press('r');
  expect(await screen.shows('Your rock against')).not.toContain('reconnecting');
});

const BOARD = `import { defineGame, t } from 'tickwell';
  export default defineGame({
    id: 'board', name: 'Board', seats: { max: 2 },
    globals: { count: t.int() },
    tables: { notes: t.table({ text: t.string(200) }) },
    inputs: { post: { text: t.string(200) }, finish: {} },
    events: { posted: { text: t.string(200) } },
  }).rules({ on: {
    post(world, _player, { text }) {
      world.globals.count++;
      world.tables.notes.add({ text });
      world.emit('posted', { text });
    },
    finish: (world) => world.end('All said'),
  } });`;

test.for(['id', 'path'])('a game with no view, named by its %s, is shown from its schema', async (by, context) => {
  const file = gameFile(BOARD);
  const [screen, server] = [await terminal(context), await serverHere({ games: [file] })];
  const run = screen.tickwell('play', by === 'id' ? 'board' : file, '--url', server.url);
  await screen.shows('Type: post {"text": string}  or  finish');
  screen.type('post {oops');
  await screen.shows('Not sent: ');
  screen.type('post {"text": "quiet"}');
  await screen.shows(/count: 1\s+notes \(1\)\s+id +text\s+\d+ +"quiet"[\s\S]*posted \{"text":"quiet"\}/);

  const other = await (await sessionOn(server)).play('board');
  await other.send('post', { text: `\x1b[?1049l\x9b2J\n${'漢'.repeat(50)}` });
  const lines = (await screen.shows(/posted .*漢/)).split('\n');
  expect([lines[0], lines[23]]).toEqual([expect.stringMatching(/^Board/), expect.stringMatching(/^q quits/)]);
  expect(screen.modes()).toEqual(PLAYING_MODES);

  screen.type('finish');
  expect(await run.exitCode()).toBe(0);
  await screen.shows(/tickwell: .*All said/);
});
