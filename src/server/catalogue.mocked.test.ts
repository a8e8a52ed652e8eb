import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { gameFile, serverHere } from '../../test/support/process/servers.js';
import { bundlePage, bundleRules } from './bundling/bundler.js';

vi.mock('./bundling/bundler.js', { spy: true });

const GAME = `import { defineGame } from 'tickwell';
export default defineGame({ id: 'mine', name: 'Mine', seats: { max: 1 }, tables: {} }).rules({});`;

test("neither a start nor a cover builds a built-in page, and a built-in game's page is refused while its rules differ", async () => {
  vi.mocked(bundlePage).mockClear();
  const { url } = await serverHere({ games: ['rps'] });
  expect((await fetch(`${url}/games/rps/cover.svg`)).status).toBe(200);
  expect(bundlePage).not.toHaveBeenCalled();
  vi.mocked(bundleRules).mockResolvedValueOnce({ file: '', hash: 'other', code: '' });
  const refused = await fetch(`${url}/games/rps/main.js`);
  expect([refused.status, await refused.text()]).toEqual([503, expect.stringContaining('tickwell reload')]);
  for (const path of ['/games/rps/main.js', '/main.js']) expect((await fetch(url + path)).status).toBe(200);
});

test("an author's page is the one that was loaded, whatever has been edited since", async () => {
  const file = gameFile(GAME);
  const folder = join(dirname(file), 'page');
  mkdirSync(folder);
  writeFileSync(join(folder, 'index.html'), '');
  writeFileSync(join(folder, 'main.ts'), 'alert(1)');
  const server = await serverHere({ games: [file] });
  writeFileSync(join(folder, 'main.ts'), 'const = ;');
  await expect(server.reload()).rejects.toThrow('main.ts:1:7');
  expect(await (await fetch(`${server.url}/games/mine/main.js`)).text()).toContain('alert(1)');
});
