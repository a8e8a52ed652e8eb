import { createHash, randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

const MAX_BYTES = 64 * 2 ** 20;
const MAX_ENTRIES = 256;
const CHECKSUM_BYTES = 32;
/** An entry, or one that is being written. No other file is ever deleted. */
const ENTRY_NAME = /^[0-9a-f]{64}(\.[0-9a-f-]{36})?$/;

const ignore = (): undefined => undefined;
const nameOf = (key: string): string => createHash('sha256').update(key).digest('hex');
const checksumOf = (key: string, content: Uint8Array): Buffer =>
  createHash('sha256').update(nameOf(key)).update(content).digest();

/** Whether only this user can have written it. Windows has no such modes, and keeps a user's profile private. */
const isPrivate = ({ uid, mode }: Stats): boolean => !process.geteuid || (uid === process.geteuid() && !(mode & 0o022));

/** Where this user's cache lies, if they have a place for one. */
export function userCachePath(): string | undefined {
  try {
    const base = [process.env.XDG_CACHE_HOME ?? ''].find(isAbsolute) ?? join(homedir(), '.cache');
    return isAbsolute(base) ? join(base, 'tickwell') : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Bytes by key, in a folder that all of one user's processes share. Nothing here throws: an entry that is damaged, or
 * that someone else could have written, is missing, and one that cannot be written is dropped.
 */
export class CacheFolder {
  constructor(
    private readonly path: string,
    private readonly max = { bytes: MAX_BYTES, entries: MAX_ENTRIES },
  ) {}

  get(key: string): Promise<Buffer | undefined> {
    return this.read(key).catch(ignore);
  }

  put(key: string, content: Uint8Array): Promise<void> {
    return this.write(key, content).catch(ignore);
  }

  private async read(key: string): Promise<Buffer | undefined> {
    if (!isPrivate(await stat(this.path))) return undefined;
    const file = await open(join(this.path, nameOf(key)));
    try {
      if (!isPrivate(await file.stat())) return undefined;
      const bytes = await file.readFile();
      const content = bytes.subarray(CHECKSUM_BYTES);
      if (!checksumOf(key, content).equals(bytes.subarray(0, CHECKSUM_BYTES))) return undefined;
      await file.utimes(new Date(), new Date()).catch(ignore);
      return content;
    } finally {
      await file.close();
    }
  }

  private async write(key: string, content: Uint8Array): Promise<void> {
    if (content.length > this.max.bytes / 4) return;
    for (const folder of [dirname(this.path), this.path]) await mkdir(folder, { mode: 0o700 }).catch(ignore);
    if (!isPrivate(await stat(this.path))) return;
    const path = join(this.path, nameOf(key));
    const unfinished = `${path}.${randomUUID()}`;
    try {
      await writeFile(unfinished, [checksumOf(key, content), content], { mode: 0o600, flag: 'wx' });
      await rename(unfinished, path);
    } finally {
      await rm(unfinished, { force: true });
    }
    await this.trim();
  }

  /** Deletes the entries that were used longest ago, until the rest are within the bounds. */
  private async trim(): Promise<void> {
    const paths = (await readdir(this.path))
      .filter((name) => ENTRY_NAME.test(name))
      .map((name) => join(this.path, name));
    const found = await Promise.all(
      paths.map((path) => stat(path).then(({ size, mtimeMs }) => ({ path, size, mtimeMs }), ignore)),
    );
    const newestFirst = found.filter((entry) => entry !== undefined).sort((a, b) => b.mtimeMs - a.mtimeMs);
    let bytes = 0;
    for (const [i, { path, size }] of newestFirst.entries()) {
      bytes += size;
      if (i >= this.max.entries || bytes > this.max.bytes) await rm(path, { force: true });
    }
  }
}
