import { expect, test } from 'vitest';
import { terminal, USUAL_MODES } from '../support/clients/tmux.js';
import { until } from '../support/until.js';
import { serverWithAdmin } from './setup.js';

test('a password is typed twice unseen, and the terminal client shows an announcement and a ban', async (context) => {
  const [screen, { server, admin }] = [await terminal(context), await serverWithAdmin()];
  const adding = screen.tickwell('users', 'add', 'Ada', '--data', server.data);
  for (const prompt of ['Password for Ada:', 'Password for Ada, again:']) {
    await screen.shows(prompt);
    screen.type('sesame');
  }
  expect(await adding.exitCode()).toBe(0);
  expect(await screen.shows('Exited')).toContain('Added Ada (account 4) as a player');
  expect([screen.text().includes('sesame'), screen.modes()]).toEqual([false, USUAL_MODES]);
  expect((await admin('POST /sessions', { name: 'Ada', password: 'sesame' })).status).toBe(201);

  const playing = screen.tickwell('play', 'duel', '--url', server.url);
  await screen.shows('q quits');
  // It is said again and again, since it shows only for a while.
  await until(async () => {
    await admin('POST /admin/announcements', { text: `${'Soon '.repeat(20)}we close` });
    return /^Announcement: (Soon *)+\n(Soon )+we close *\nq quits/m.test(screen.text());
  });
  await admin('POST /admin/bans', { name: 'Guest 5', reason: 'Cheating' });
  expect(await playing.exitCode()).toBe(1);
  await screen.shows('tickwell: You are banned: Cheating');
});
