import { chmodSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../test/support/process/servers.js';
import { CacheFolder, userCachePath } from './cache-folder.js';

const BYTES = Buffer.from('some code');

async function withEntry(max?: { bytes: number; entries: number }) {
  const path = join(scratchFolder(), '.cache', 'tickwell');
  const cache = new CacheFolder(path, max);
  await cache.put('a', BYTES);
  return { path, cache, file: join(path, readdirSync(path)[0]) };
}

test('an entry is private, and is found by its key', async () => {
  const { path, file } = await withEntry();
  expect(await new CacheFolder(path).get('a')).toEqual(BYTES);
  expect(await new CacheFolder(path).get('b')).toBeUndefined();
  expect([path, file].map((each) => statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
});

test.for([
  ['empty', () => Buffer.alloc(0)],
  ['cut short', (bytes: Buffer) => bytes.subarray(0, -1)],
  ['changed', (bytes: Buffer) => bytes.fill(0, bytes.length - 1)],
] as const)('an entry that is %s is missing until it is written again', async ([, damage]) => {
  const { cache, file } = await withEntry();
  writeFileSync(file, damage(readFileSync(file)));
  expect(await cache.get('a')).toBeUndefined();
  await cache.put('a', BYTES);
  expect(await cache.get('a')).toEqual(BYTES);
});

test('what others can write to is not used', async () => {
  const { cache, path, file } = await withEntry();
  chmodSync(file, 0o666);
  expect(await cache.get('a')).toBeUndefined();
  chmodSync(file, 0o600);
  chmodSync(path, 0o777);
  expect(await cache.get('a')).toBeUndefined();
  await cache.put('b', BYTES);
  expect(readdirSync(path)).toHaveLength(1);
});

test('a folder that cannot be made is an empty cache', async () => {
  const { file } = await withEntry();
  const cache = new CacheFolder(join(file, 'tickwell'));
  await cache.put('a', BYTES);
  expect(await cache.get('a')).toBeUndefined();
});

test('writers of one key leave one whole entry', async () => {
  const { cache, path } = await withEntry();
  const contents = [1, 2, 3, 4].map((n) => Buffer.alloc(100 * n, n));
  await Promise.all(contents.map((content) => cache.put('a', content)));
  expect(contents).toContainEqual(await cache.get('a'));
  expect(readdirSync(path)).toHaveLength(1);
});

test.for([
  { entries: 2, bytes: 10_000 },
  { entries: 100, bytes: 100 },
])('past %o, the entry that was used longest ago goes, and no other file', async (max) => {
  const { cache, path } = await withEntry(max);
  await cache.put('b', BYTES);
  writeFileSync(join(path, 'notes.txt'), '');
  for (const name of readdirSync(path)) utimesSync(join(path, name), 1, 1);
  await cache.get('a');
  await cache.put('c', BYTES);
  expect(await Promise.all(['a', 'b', 'c'].map((key) => cache.get(key)))).toEqual([BYTES, undefined, BYTES]);
  expect(readdirSync(path)).toContain('notes.txt');
});

test('the cache lies in XDG_CACHE_HOME if that is absolute, and else in the home folder', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('XDG_CACHE_HOME', '/var/cache');
  expect(userCachePath()).toBe('/var/cache/tickwell');
  vi.stubEnv('XDG_CACHE_HOME', 'here');
  expect(userCachePath()).toBe(join(homedir(), '.cache', 'tickwell'));
});
