import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/base/package-paths.js';
import { folderWith } from '../embedding/installed.js';
import { readPage } from '../support/manual.js';
import { serving } from '../support/process/projects.js';
import { mockDiscord } from './mock-discord.js';

const DOC = readPage('docs/guides/discord.md');
export const PASS_SECRET = 'a secret that only these tests use';

/** The example, started by the manual's command and mapped by its table, with a mock for all of Discord. */
export async function activity(env = {}) {
  const discord = await mockDiscord();
  const folder = folderWith('.bin', 'hono', '@hono', 'jose', 'zod', '@discord');
  cpSync(packagePath('examples/discord'), join(folder, 'examples/discord'), { recursive: true });
  const [command] = /^npx esbuild .*/m.exec(DOC);
  const server = await serving(folder, command, /proxy at (\S+)\n/, { ...discord.env, PASS_SECRET, PORT: '0', ...env });
  for (const [, prefix, path] of DOC.matchAll(/^\| `(\/\w*)` +\| `game\.example\.com(\S*)`/gm))
    discord.mappings.push([prefix, new URL(server.url).host + path]);
  return { discord, server };
}
