import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import Slugger from 'github-slugger';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { filesUnder, PAGES, tokensOf } from '../support/manual.js';

/** The other sites that pages link to. No test reaches out to them, so open a link before you add it here. */
const ELSEWHERE = ['https://github.com/jhlywa/chess.js', 'https://rapier.rs', 'https://www.mapeditor.org/'];

const wordsOf = (token) => (token.tokens ? token.tokens.map(wordsOf).join('') : token.text);

const anchors = new Map<string, string[]>();
function anchorsOf(page: string) {
  if (!anchors.has(page)) {
    const slugger = new Slugger();
    const headings = tokensOf(page).filter(({ type }) => type === 'heading');
    anchors.set(
      page,
      headings.map((heading) => slugger.slug(wordsOf(heading))),
    );
  }
  return anchors.get(page);
}

/** Whether a path in the package is there, with its `#anchor` if it has one. */
function isThere(target: string) {
  const [path, anchor] = target.split('#');
  return existsSync(packagePath(path)) && (anchor === undefined || anchorsOf(path).includes(anchor));
}

const linksOf = (page: string) =>
  tokensOf(page).flatMap((token) => (token.type === 'link' || token.type === 'image' ? token.href : []));

const targetOf = (page: string, link: string) =>
  link.startsWith('#') ? page + link : posix.join(posix.dirname(page), link);

test.for(PAGES)('each link of %s leads to a file and a heading that are there', (page) => {
  const broken = linksOf(page).filter((link) => {
    if (!URL.canParse(link)) return !isThere(targetOf(page, link));
    return new URL(link).hostname !== '127.0.0.1' && !ELSEWHERE.includes(link);
  });
  expect(broken).toEqual([]);
});

test.for(PAGES)('each source file that %s names is there', (page) => {
  const quoted = tokensOf(page).flatMap((token) => (token.type === 'codespan' ? token.text : []));
  const paths = quoted.filter((text) => /^(src|test|bench|scripts|examples|clients)\/[\w./-]+$/.test(text));
  expect(paths.filter((path) => !isThere(path))).toEqual([]);
});

test('each page of the manual that a comment, a message or a README names is there', () => {
  const folders = ['src', 'test', 'bench', 'scripts', 'games', 'web', 'clients', 'examples', 'template'];
  const named = folders.flatMap(filesUnder).flatMap((file) => {
    const paths = readFileSync(packagePath(file), 'utf8').match(/\bdocs\/[\w/-]+\.(md(#[\w-]+)?|json)/g) ?? [];
    return paths.map((path) => ({ file, path }));
  });
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter(({ path }) => !isThere(path))).toEqual([]);
});

test("the manual's index links to every page", () => {
  const listed = linksOf('docs/README.md').map((link) => targetOf('docs/README.md', link));
  const pages = PAGES.filter((page) => /^docs\/.+\//.test(page));
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
});
