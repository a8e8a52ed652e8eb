import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/process/servers.js';
import { packagePath } from '../../base/package-paths.js';
import { pageOnDemand } from './page-sources.js';

function pageWith(script: string) {
  const folder = scratchFolder();
  const edit = (text: string) => writeFileSync(join(folder, 'main.ts'), text);
  writeFileSync(join(folder, 'index.html'), '');
  edit(script);
  return { folder, edit };
}

test('a page is built once, at its first request, and again only after a failure', async () => {
  const { folder, edit } = pageWith('const = ;');
  const page = pageOnDemand(folder);
  expect(['index.html', 'main.js', 'main.ts', 'replay.js'].filter(page.has)).toEqual(['index.html', 'main.js']);
  await expect(page.files()).rejects.toThrow('main.ts:1:7');
  edit('alert(1)');
  const [first, second] = await Promise.all([page.files(), page.files()]);
  edit('alert(2)');
  expect(second).toBe(first);
  expect(await page.files()).toBe(first);
  expect(new TextDecoder().decode(first?.get('main.js'))).toContain('alert(1)');
});

test('a page that its check refuses is not served', async () => {
  const check = vi.fn().mockRejectedValueOnce(new Error('changed'));
  const page = pageOnDemand(pageWith('').folder, check);
  await expect(page.files()).rejects.toThrow('changed');
  expect(await page.files()).toBeDefined();
});

test('a built-in page knows its files before it is built', async () => {
  const folder = packagePath('games/snake/page');
  const page = pageOnDemand(folder);
  const built = await page.files();
  for (const name of [...readdirSync(folder), 'main.js', 'replay.js']) expect(page.has(name)).toBe(built?.has(name));
});
