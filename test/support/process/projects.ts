import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../../src/base/package-paths.js';
import { until } from '../until.js';

const COMPILED_SQLITE = 'node_modules/.tickwell-sqlite';

/** A user's shell, in which nothing leads back to the checkout or to this test run. */
const shell = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config)|VITEST|NODE_ENV)/.test(name)),
  ),
  PATH: (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  npm_config_prefer_offline: 'true',
  NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS,
  NO_COLOR: '1',
};

/** Runs a command to its end, and returns its standard output. */
export async function run(cwd: string, command: string, env: object = {}) {
  const running = promisify(execFile)('sh', ['-c', command], { cwd, env: { ...shell, ...env } });
  const { stdout } = await running.catch(({ stdout, stderr }) => {
    throw new Error(`${command} failed:\n${stdout}${stderr}`);
  });
  return stripVTControlCharacters(stdout);
}

/** Runs a command that installs into `project`. Where SQLite takes minutes to compile, the checkout's is copied. */
export async function install(cwd: string, command: string, project = cwd) {
  const output = await run(cwd, command, { npm_config_ignore_scripts: 'true' });
  if (existsSync(packagePath(COMPILED_SQLITE)))
    cpSync(packagePath(COMPILED_SQLITE), join(project, 'node_modules/tickwell', COMPILED_SQLITE), { recursive: true });
  return output;
}

/** Starts a command that serves, and waits for the address that `ready` captures. `stop` is Ctrl+C. */
export async function serving(
  cwd: string,
  command: string,
  ready = /WebSocket at (http:\S+)\//,
  env: object = {},
  timeout?: number,
) {
  const child = spawn(command, { cwd, env: { ...shell, ...env }, shell: true, detached: true });
  let log = '';
  let hasEnded = false;
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
  const ended = once(child, 'close').then(() => (hasEnded = true));
  const stop = async (signal = 'SIGINT') => {
    if (!hasEnded) process.kill(-(child.pid as number), signal);
    await ended;
  };
  onTestFinished(() => stop('SIGKILL'));
  await until(() => ready.test(log) || hasEnded, timeout);
  const [, url] = ready.exec(log) ?? [];
  if (!url) throw new Error(`${command} did not start:\n${log}`);
  return { url, stop, log: () => log };
}

/** Replaces text that stands exactly once in a file. */
export function edit(path: string, before: string, after: string) {
  const parts = readFileSync(path, 'utf8').split(before);
  if (parts.length !== 2) throw new Error(`${path} holds this ${parts.length - 1} times:\n${before}`);
  writeFileSync(path, parts.join(after));
}
