import { readdirSync, readFileSync } from 'node:fs';
import { marked, type Token } from 'marked';
import { packagePath } from '../../src/base/package-paths.js';

/** The paths of the files under a folder of the package, but for those that were installed or built. */
export const filesUnder = (folder: string): string[] =>
  readdirSync(packagePath(folder), { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory()) return `${folder}/${entry.name}`;
    return /^(\..*|node_modules|bin|obj|releases)$/.test(entry.name) ? [] : filesUnder(`${folder}/${entry.name}`);
  });

/** Every page that people read: the manual, and each README. */
export const PAGES = [
  'README.md',
  'SECURITY.md',
  ...['docs', 'clients', 'examples', 'template', 'test/clients'].flatMap(filesUnder),
].filter((path) => path.endsWith('.md'));

/** The text of a Markdown file, by its path in the package, such as `docs/guides/match.md`. */
export const readPage = (page: string) => readFileSync(packagePath(page), 'utf8');

/** Every token of a page, with those inside lists, tables and paragraphs. */
export function tokensOf(page: string) {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(readPage(page)), (token) => void tokens.push(token));
  return tokens;
}

/**
 * A page's blocks of code. `file` is the name that a block's first line gives it, as in `// rules.ts`. `tag` is what
 * follows the language on the fence, as in ```` ```ts in=rules ````.
 */
export function samplesOf(page: string) {
  return tokensOf(page).flatMap((token) => {
    if (token.type !== 'code') return [];
    const [language = '', tag] = token.lang?.split(' ') ?? [];
    const file = /^(?:\/\/|#|<!--) ([\w./-]+\.\w+)(?: -->)?\n/.exec(token.text)?.[1];
    return [{ language, tag, file, code: `${token.text}\n` }];
  });
}

/** The code of a page's blocks that are in one language. */
export const blocksOf = (page: string, language: string) =>
  samplesOf(page).flatMap((sample) => (sample.language === language ? sample.code : []));

/** The code of the block that a page gives as this file. */
export function fileOf(page: string, file: string) {
  const sample = samplesOf(page).find((sample) => sample.file === file);
  if (!sample) throw new Error(`${page} has no block that begins with the name ${file}.`);
  return sample.code;
}
