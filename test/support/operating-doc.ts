import { readFileSync } from 'node:fs';
import { packagePath } from '../../src/base/package-paths.js';

export const OPERATING = readFileSync(packagePath('docs/guides/deploying.md'), 'utf8');

/** The page's blocks of code in one language. */
export const blocksOf = (language: string) =>
  Array.from(OPERATING.matchAll(new RegExp(`^\`{3}${language}\\n([^\`]*)^\`{3}`, 'gm')), ([, code]) => code);
