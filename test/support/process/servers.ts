import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Clock, systemClock } from '../../../src/base/clock.js';
import { packagePath } from '../../../src/base/package-paths.js';
import { connect } from '../../../src/client/node.js';
import { buildServer } from '../../../src/server/server.js';
import { checkSettings, type Settings } from '../../../src/server/settings/settings.js';
import { until } from '../until.js';
import { keptPorts } from './ports.js';

// Everything here is cleaned up when the test that asked for it ends.

export const CLI = packagePath('dist/cli/main.js');

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tickwell-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes a game's source to a file of its own, and returns the path. */
export function gameFile(source: string | Uint8Array) {
  const path = join(scratchFolder(), 'game.ts');
  writeFileSync(path, source);
  return path;
}

/** A server in the test's process, on free ports. Its hosts are real processes, with clocks of their own. */
export async function serverHere(settings: Partial<Settings> = {}, clock: Clock = systemClock, additions = {}) {
  const lines: string[] = [];
  const note = (message: string, detail?: string) => void lines.push(detail ? `${message}\n${detail}` : message);
  const data = settings.data ?? scratchFolder();
  const checked = checkSettings({ port: 0, httpPort: 0, demo: true, shedLoad: false, ...settings, data });
  const server = await buildServer(checked, clock, { info: note, warn: note, error: note }, additions);
  onTestFinished(() => server.close());
  return { ...server, data, log: () => lines.join('\n') };
}

/** Runs `tickwell` with these arguments. */
export const tickwell = (...args: string[]) => tickwellIn('.', ...args);

export function tickwellIn(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '', all: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
      output.all += text;
    });
  }
  const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
  const stop = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await stop()));
  return { child, exited, stop, log: () => output.all };
}

/** `tickwell serve --demo` as a process. Later flags override the free ports and the scratch folder. */
export async function serverProcess(...flags: string[]) {
  const data = flags.includes('--data') ? flags[flags.indexOf('--data') + 1] : scratchFolder();
  // A server that comes back has its ports already, and may do so hundreds of times.
  const hasPorts = flags.includes('--port') && flags.includes('--http-port');
  const [textPort, httpPort] = (hasPorts ? [0, 0] : await keptPorts()).map(String);
  const run = tickwell('serve', '--demo', '--port', textPort, '--http-port', httpPort, '--data', data, ...flags);
  await until(() => run.log().includes('Data in ') || run.child.exitCode !== null || run.child.signalCode).catch(() => {
    throw new Error(`The server neither started nor exited:\n${run.log()}`);
  });
  const [, port = '0'] = /listening at port (\d+)/.exec(run.log()) ?? [];
  const [, url] = /(?:WebSocket|metrics) at (https?:\S+)\//.exec(run.log()) ?? [];
  if (!url) throw new Error(`The server did not start:\n${run.log()}`);
  /** The flags that start the same server again. */
  const again = [...flags, '--data', data, '--port', port, '--http-port', new URL(url).port];
  return { ...run, data, url, port: Number(port), again };
}

export async function sessionOn(server: { url: string }, options?: Parameters<typeof connect>[1]) {
  const session = await connect(server.url, { link: 'websocket', ...options });
  onTestFinished(() => session.close());
  return session;
}
