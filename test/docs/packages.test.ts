import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { REAL, release } from '../fixtures/packaged.js';
import { serverHere, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

test('the game at the top of packages.md plays', async () => {
  const [, source] = /```ts\n(.*?)```/s.exec(readFileSync(packagePath('docs/guides/packages.md'), 'utf8'));
  const game = release({}, 1, REAL).pathOf('game.ts');
  writeFileSync(game, source);
  const seat = await (await sessionOn(await serverHere({ games: [game], webrtc: false }))).play('words');
  expect(await seat.send('guess', { word: 'tock' })).toEqual({ ok: false, reason: 'No such word' });
  await seat.send('guess', { word: 'tick' });
  expect(await until(() => seat.state.globals.seal)).toMatch(/^\$argon2id\$/);
});
