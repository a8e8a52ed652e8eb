import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';

const PAGES = ['README.md', 'SECURITY.md', ...readdirSync(packagePath('docs')).map((name) => `docs/${name}`)];

test.for(PAGES.filter((name) => name.endsWith('.md')))('each file that %s links to or names is there', (name) => {
  const path = packagePath(name);
  const page = readFileSync(path, 'utf8');
  const linked = (page.match(/(?<=\]\()[\w./-]+(?=[#)])/g) ?? []).map((link) => join(dirname(path), link));
  const named = (page.match(/(?<=`)(src|test|bench|scripts)\/[\w./-]+(?=`)/g) ?? []).map(packagePath);
  expect([...linked, ...named].filter((file) => !existsSync(file))).toEqual([]);
});
