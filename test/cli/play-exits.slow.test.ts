import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { logged } from '../support/clients/text-clients.js';
import { PLAYING_MODES, terminal, USUAL_MODES } from '../support/clients/tmux.js';
import { gameFile, serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';

const server = sharedServer({ games: ['rps', 'snake'] });

async function playing(context: TestContext) {
  const screen = await terminal(context);
  const run = screen.tickwell('play', 'rps', '--url', server.url);
  const [, world] = /\| world (\d+)/.exec(await screen.shows('| UDP |'));
  const seatIsGivenUp = () => logged(server, `World ${world} (rps) ended: Everyone has left`);
  return { screen, run, seatIsGivenUp };
}

/** The folder of a game whose `terminal.ts` has this source. */
function folderWithView(source: string) {
  const folder = dirname(gameFile(''));
  writeFileSync(join(folder, 'terminal.ts'), source);
  return folder;
}

test.for([
  ['C-c', 0],
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
] as const)('%s restores the terminal and gives up the seat', async ([how, code], context) => {
  const { screen, run, seatIsGivenUp } = await playing(context);
  if (how === 'C-c') screen.press(how);
  else run.signal(how);
  expect(await run.exitCode()).toBe(code);
  expect(await screen.shows('Exited')).not.toContain('tickwell:');
  expect(screen.modes()).toEqual(USUAL_MODES);
  await seatIsGivenUp();
});

test('a terminal that closes ends the client', async (context) => {
  const { screen, run, seatIsGivenUp } = await playing(context);
  screen.close();
  expect(await run.exitCode()).toBe(129);
  await seatIsGivenUp();
});

test('Ctrl-Z hands the terminal back, and fg takes it again', async (context) => {
  const { screen } = await playing(context);
  screen.press('C-z');
  await screen.shows('Stopped');
  expect(screen.modes()).toEqual(USUAL_MODES);
  screen.resize(60, 12);
  screen.type('fg');
  await screen.shows(/^Press r.*\n(.*\n){10}q quits/);
  screen.press('s');
  await screen.shows('Your scissors against');
  expect(screen.modes()).toEqual(PLAYING_MODES);
});

test('a seat that closes says why', async (context) => {
  const screen = await terminal(context);
  const owner = await sessionOn(server);
  await owner.signIn('luigi', 'OkeyDokey');
  const { id } = await owner.run('rps');
  const run = screen.tickwell('play', 'rps', '--url', server.url, '--world', `${id}`);
  await screen.shows('| UDP |');
  await owner.kill(id);
  expect(await run.exitCode()).toBe(1);
  expect(await screen.shows('Exited')).toMatch(/tickwell: .*killed/i);
  expect(screen.modes()).toEqual(USUAL_MODES);
});

test.for([
  ['open', 'fail();'],
  ['draw', 'return { draw: fail };'],
  ['key', "return { draw: () => 'Press x', key: fail };"],
  ['a listener', "seat.onEvent('round', fail); seat.send('play', { hand: 'rock' }); return { draw: () => '' };"],
  ['a promise', "setInterval(() => {}, 100); Promise.resolve().then(fail); return { draw: () => '' };"],
])('an exception in %s of a view restores the terminal', async ([where, body], context) => {
  const screen = await terminal(context);
  const folder = folderWithView(
    `function fail() { throw new Error('Oh no'); }\nexport default { game: { id: 'rps' }, open(seat) { ${body} } };`,
  );
  const run = screen.tickwell('play', folder, '--url', server.url);
  if (where === 'key') await screen.shows('Press x').then(() => screen.press('x'));
  expect(await run.exitCode()).toBe(1);
  expect(await screen.shows('Exited')).toMatch(/tickwell: The view failed: Oh no \(at .*terminal\.ts:1:\d+\)/);
  expect(screen.modes()).toEqual(USUAL_MODES);
});

test.for([
  [['chess'], 'The server has no game "chess". It has: rps, snake'],
  [['./chess'], 'There is no game "./chess"'],
  [['rps', '--world', '99'], 'Unknown world id 99'],
  [['snake', '--spectate'], 'No world of snake is running'],
  [['rps', '--name', 'mario'], 'Authentication failed'],
] as const)('play %j fails with one line', async ([args, message], context) => {
  const screen = await terminal(context);
  const run = screen.tickwell('play', ...args, '--url', server.url);
  if (args[1] === '--name') await screen.shows('Password for').then(() => screen.type('wrong'));
  expect(await run.exitCode()).toBe(1);
  expect(/^tickwell: (.*)\nExited/m.exec(await screen.shows('Exited'))?.[1]).toContain(message);
  expect(screen.modes()).toEqual(USUAL_MODES);
});

test('no server, and a view that does not load, each fail with one line', async (context) => {
  const [screen, server] = [await terminal(context), await serverHere({ games: [] })];
  await server.close();
  expect(await screen.tickwell('play', 'rps', '--url', server.url).exitCode()).toBe(1);
  await screen.shows(/^tickwell: No server answers at http:.*\nExited/m);
  expect(await screen.tickwell('play', folderWithView('export default 1;'), '--url', server.url).exitCode()).toBe(1);
  await screen.shows(/^tickwell: .*terminal\.ts does not load: The file must end with: .*\nExited/m);
});

test.for([
  [[], /^tickwell: play needs a terminal.*\n$/],
  [['--url', 'ftp://127.0.0.1'], /^tickwell: .*It must be the address of a server's pages.*\n$/],
] as const)('with no terminal, play %j fails with one line', async ([flags, line]) => {
  const result = await tickwell('play', 'rps', ...flags).exited;
  expect(result).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(line) });
});
