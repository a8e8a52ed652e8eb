import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadModule } from '../../scripts/record-release/load-module.js';
import { scratchFolder } from './checkout.js';

const FOLDER = fileURLToPath(new URL('releases', import.meta.url));

function releaseNamed(name: string) {
  const path = (file: string) => join(FOLDER, name, file);
  return {
    name,
    path,
    json: (file: string) => JSON.parse(readFileSync(path(file), 'utf8')),
    /** The client side of the release's program, with the release's own SDK inside. */
    client: () => loadModule(path('client.mjs')),
    /** Unpacks an archive into a folder that goes when the test ends. */
    unpack(file: string) {
      const folder = scratchFolder();
      execFileSync('tar', ['-xzf', path(file), '-C', folder]);
      return folder;
    },
  };
}

export type Release = ReturnType<typeof releaseNamed>;

/** What scripts/record-release has recorded of each release. */
export const RELEASES = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => releaseNamed(name));
