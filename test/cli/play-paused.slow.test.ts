import { expect, test } from 'vitest';
import { terminal } from '../support/clients/tmux.js';
import { fragileGame } from '../support/process/fragile-game.js';
import { serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

test('the terminal says that the world is paused, until it resumes', async (context) => {
  const { file, mend } = fragileGame();
  const [screen, server] = [await terminal(context), await serverHere({ games: [file] })];
  screen.tickwell('play', 'fragile', '--url', server.url);
  await screen.shows('q quits');
  screen.type('snap');
  await screen.shows('q quits | paused |');
  expect(screen.text()).toMatch(/The world is paused\.[\s\S]*kept\.\s+q quits/);
  mend();
  await server.reload();
  await until(() => !screen.text().includes('paused'));
});

test.for([
  ['is resumed', 0],
  ['stays paused', 2],
] as const)('bots count a world that %s as paused, and not as slow', async ([, failed]) => {
  const { file, mend } = fragileGame();
  const server = await serverHere({ games: [file] });
  const seat = await (await sessionOn(server)).play('fragile');
  const run = tickwell('bots', file, '--url', server.url, '--count', '2', '--seconds', '600', '--json');
  const printsNext = (text: string, from = run.log().length) => until(() => run.log().includes(text, from));
  await printsNext('s: 2/2 playing');
  await seat.send('snap');
  const pausedAt = performance.now();
  for (const _line of [1, 2]) await printsNext('0/2 playing, 2 paused');
  const pausedMs = performance.now() - pausedAt;
  if (!failed) {
    mend();
    await server.reload();
    await printsNext('2/2 playing');
  }
  const report = JSON.parse((await run.stop('SIGINT')).stdout);
  expect(report.bots).toEqual({ asked: 2, played: 2, failed });
  expect(report.errors).toMatchObject(Array(failed ? 2 : 1).fill({ kind: 'paused', count: 2 }));
  expect(report.frameGapMs.max).toBeLessThan(pausedMs * 0.9);
});
