import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

const KEPT_OUTPUT = 4000;

/** Two cores that this process may use, or nothing. The first and the last are seldom two halves of one. */
export function findCores() {
  const { stdout } = spawnSync('taskset', ['-cp', String(process.pid)], { encoding: 'utf8' });
  const cores = stdout?.split(':').at(-1).match(/\d+/g) ?? [];
  return cores.length > 1 ? { server: cores[0], clients: cores.at(-1) } : undefined;
}

// A stage is cleared on exit, which a signal would pass over.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

/** The processes and the temporary folder of one run. They go when it ends, or when this process exits. */
export class Stage {
  folder = mkdtempSync(join(tmpdir(), 'tickwell-bench-'));
  children = [];

  constructor() {
    process.on('exit', this.clear);
  }

  /** Starts a program in a process group of its own. `child.output` is the end of what it has printed. */
  start(command, { core, env, ipc }) {
    const [program, ...args] = core === undefined ? command : ['taskset', '-c', core, ...command];
    const child = spawn(program, args, {
      detached: true,
      env: { ...process.env, NODE_ENV: 'production', ...env },
      stdio: ['ignore', 'pipe', 'pipe', ...(ipc ? ['ipc'] : [])],
    });
    child.output = '';
    child.ended = once(child, 'close').catch((error) => [error.message]);
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (data) => (child.output = (child.output + data).slice(-KEPT_OUTPUT)));
    this.children.push(child);
    return child;
  }

  clear = () => {
    for (const { pid } of this.children.toReversed()) {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // It has ended by itself.
      }
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };

  async end() {
    process.off('exit', this.clear);
    this.clear();
    await Promise.all(this.children.map(({ ended }) => ended));
  }
}
