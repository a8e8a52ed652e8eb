import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { rps } from '../../games/rps/game.js';
import { packagePath } from '../../src/base/package-paths.js';
import { connect } from '../../src/client/node.js';
import { logged, seatedPlayer } from '../support/clients/text-clients.js';
import { scratchFolder, serverHere, serverProcess, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

async function playing(url: string, link: 'auto' | 'websocket' = 'auto') {
  const session = await connect(url, { link });
  onTestFinished(() => session.close());
  const seat = await session.play(rps);
  const hands: string[] = [];
  seat.onEvent('round', ({ player }) => hands.push(player));
  const onUdp = () => until(() => seat.status === 'playing' && session.stats.link === 'udp');
  if (link === 'auto') await onUdp();
  return { session, seat, hands, onUdp };
}

test('play moves to UDP while a text client uses the same port', async () => {
  const server = await serverHere({ games: ['rps'] });
  const text = await seatedPlayer(server, 'rps');
  const { session, seat, hands } = await playing(server.url);
  for (const hand of ['rock', 'paper', 'scissors'] as const) {
    const [result, answer] = await Promise.all([seat.send('play', { hand }), text.udp.ask(hand[0])]);
    expect([result, answer[1]]).toEqual([{ ok: true }, hand[0]]);
  }
  await until(() => hands.length === 3);
  expect([session.stats.link, hands, text.udp.unread]).toEqual(['udp', ['rock', 'paper', 'scissors'], []]);
  await logged(server, 'has moved to UDP');
});

test('the server may be named localhost', async () => {
  const server = await serverHere({ games: ['rps'] });
  const { seat } = await playing(`http://localhost:${new URL(server.url).port}`);
  expect(await seat.send('play', { hand: 'rock' })).toEqual({ ok: true });
});

test.for([
  ['on UDP', "while (session.stats.link !== 'udp') await seat.send('play', { hand: 'rock' });"],
  ['while the link opens', ''],
])('a process that closes its session %s exits by itself, and gives up its seat', async ([, first]) => {
  const server = await serverHere({ games: ['rps'] });
  const source = `import { connect } from '${pathToFileURL(packagePath('dist/client/node.js'))}';
    const session = await connect('${server.url}');
    const seat = await session.play('rps');
    ${first}
    session.close();`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', source], { stdio: 'inherit' });
  onTestFinished(() => void child.kill('SIGKILL'));
  expect(await once(child, 'exit')).toEqual([0, null]);
  await logged(server, 'Everyone has left');
});

test.for(['SIGKILL', 'SIGTERM'] as const)('after %s, the client comes back and moves to UDP again', async (signal) => {
  const server = await serverProcess('--games', 'rps');
  const { session, seat, hands, onUdp } = await playing(server.url);
  await seat.send('play', { hand: 'rock' });
  const before = { player: seat.player, world: seat.world, globals: { ...seat.state.globals } };
  await server.stop(signal);
  await until(() => session.status === 'reconnecting');

  const restarted = await serverProcess(...server.again);
  await onUdp();
  await logged(restarted, 'has moved to UDP');
  expect({ player: seat.player, world: seat.world, globals: seat.state.globals }).toEqual(before);
  expect(await seat.send('play', { hand: 'paper' })).toEqual({ ok: true });
  expect(hands).toEqual(['rock', 'paper']);
});

test.for(['auto', 'websocket'] as const)('--lag shows in the stats, with link: %s', async (link) => {
  const server = await serverHere({ games: ['rps'], lag: 200 });
  const { session, seat } = await playing(server.url, link);
  await seat.send('play', { hand: 'rock' });
  // A busy machine can only add to the round trip, so there is no upper bound.
  await until(() => session.stats.roundTripMs > 190);
  expect(session.stats.link).toBe(link === 'auto' ? 'udp' : 'websocket');
});

test('--loss shows in the stats, and loses no input', async () => {
  const server = await serverProcess('--games', 'rps', '--loss', '20%');
  const { session, seat, hands } = await playing(server.url);
  let sent = 0;
  await until(async () => {
    expect(await seat.send('play', { hand: 'rock' })).toEqual({ ok: true });
    return ++sent >= 20 && session.stats.link === 'udp' && session.stats.loss > 0.1;
  });
  await until(() => hands.length >= sent);
  expect(hands).toHaveLength(sent);
});

test.for([
  ['--lag', '-5', '--lag must be a whole number from 0 to 10000'],
  ['--lag', '100ms', '--lag must be a whole number from 0 to 10000'],
  ['--lag', '10001', '--lag must be a whole number from 0 to 10000'],
  ['--loss', 'some', '--loss must be a share, such as 10% or 0.1'],
  ['--loss', '-0.1', '--loss must be a share, such as 10% or 0.1'],
  ['--loss', '150%', '--loss must be at most 100%'],
])('%s %s gets one line', async ([flag, value, message]) => {
  const usual = ['--port', '0', '--http-port', '0', '--data', scratchFolder()];
  const { code, stdout, stderr } = await tickwell('serve', ...usual, flag, value).exited;
  expect({ code, stdout, stderr }).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^tickwell: .+\n$/) });
  expect(stderr).toContain(flag);
  expect(stderr).toContain(message);
});
